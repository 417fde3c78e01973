// Each case is CASE(PTX, what the host computes). The PTX reads x, y, z (16 bits), a, b, c (32) and
// A, B, C (64), and writes one of w, d, D and the predicate p. It may use t, T and q as it likes.
// clang-format off

CASE("add.s32 d, a, -5;", a - 5)
CASE("add.sat.s32 d, a, b;", u32(clamp(i64(i32(a)) + i32(b), INT32_MIN, INT32_MAX)))
CASE("sub.u16 w, x, y;", u16(x - y))
CASE("mul.hi.s32 d, a, b;", u32(i64(i32(a)) * i32(b) >> 32))
CASE("mul.hi.u64 D, A, B;", u64(u128(A) * B >> 64))
CASE("mad.wide.s32 D, a, b, C;", u64(i64(i32(a)) * i32(b)) + C)
CASE("mul24.hi.u32 d, a, b;", u32(u64(a & 0xffffff) * (b & 0xffffff) >> 16))
CASE("mad24.lo.s32 d, a, b, c;", u32(i64(i32(a << 8) >> 8) * (i32(b << 8) >> 8)) + c)
CASE("or.b32 t, b, 1; div.s32 d, a, t;", u32(i64(i32(a)) / i32(b | 1)))
CASE("or.b64 T, B, 1; rem.u64 D, A, T;", A % (B | 1))
CASE("sad.s32 d, a, b, c;", u32(llabs(i64(i32(a)) - i32(b))) + c)
CASE("abs.s32 t, a; min.u32 d, t, b;", std::min(u32(llabs(i32(a))), b))
CASE("add.cc.u32 t, a, b; addc.cc.u32 t, b, c; addc.u32 d, a, 0;",
     u32((u128(u64(b) << 32 | a) + (u64(c) << 32 | b)) >> 64) + a)
CASE("sub.cc.u64 T, A, B; subc.u64 D, C, A;", C - A - (A < B))
CASE("mad.lo.cc.u32 t, a, b, c; madc.hi.u32 d, a, b, 0;", u32((u64(a) * b + c) >> 32))
CASE("dp4a.s32.u32 d, a, b, c;", c + sum<4>([&](int i) { return i8(a >> 8 * i) * u8(b >> 8 * i); }))
CASE("dp2a.hi.u32.s32 d, a, b, c;",
     c + sum<2>([&](int i) { return u16(a >> 16 * i) * i8(b >> (16 + 8 * i)); }))

CASE("shl.b32 d, a, b;", b < 32 ? a << b : 0)
CASE("shr.s64 D, A, b;", u64(i64(A) >> std::min(b, 63u)))
CASE("shr.u16 w, x, b;", u16(b < 16 ? x >> b : 0))
CASE("shf.l.clamp.b32 d, a, b, c;", u32((u64(b) << 32 | a) << std::min(c, 32u) >> 32))
CASE("shf.r.wrap.b32 d, a, b, c;", u32((u64(b) << 32 | a) >> (c & 31)))
CASE("lop3.b32 d, a, b, c, (0xf0 & 0xcc) | 0xaa;", (a & b) | c)
CASE("lop3.b32 d, a, b, c, 0x1B;", ~((a & c) | (b & ~c)))
CASE("cnot.b32 d, a;", u32(!a))
CASE("popc.b64 d, A;", u32(__builtin_popcountll(A)))
CASE("clz.b64 d, A;", u32(A ? __builtin_clzll(A) : 64))
CASE("brev.b32 d, a;", sum<32>([&](int i) { return (a >> i & 1) << (31 - i); }))
CASE("bfind.s32 d, a;", u32(30 - __builtin_clrsb(i32(a))))
CASE("bfind.shiftamt.u32 d, a;", u32(a ? __builtin_clz(a) : -1))
CASE("bfe.u32 d, a, b, c;",
     sum<32>([&](int i) { return i < u8(c) && u8(b) + i < 32 ? (a >> (u8(b) + i) & 1) << i : 0; }))
CASE("bfe.s32 d, a, b, c;", u8(c) == 0 ? 0 : sum<32>([&](int i) {
         return (a >> std::min(u8(b) + std::min(i, u8(c) - 1), 31) & 1) << i; }))
CASE("bfi.b32 d, a, b, c, 9;", sum<32>([&](int i) {
         return (i >= u8(c) && i < u8(c) + 9 ? a >> (i - u8(c)) & 1 : b >> i & 1) << i; }))
CASE("bmsk.wrap.b32 d, a, b;", u32(((1ull << (b & 31)) - 1) << (a & 31)))
CASE("szext.clamp.s32 d, a, 5;", u32(i32(a << 27) >> 27))
CASE("prmt.b32 d, a, b, c;", sum<4>([&](int i) {
         i8 byte = i8((u64(b) << 32 | a) >> 8 * (c >> 4 * i & 7));
         return u32(u8(c >> 4 * i & 8 ? byte >> 7 : byte)) << 8 * i; }))
CASE("prmt.b32.f4e d, a, b, c;", u32((u64(b) << 32 | a) >> 8 * (c & 3)))
CASE("prmt.b32.b4e d, a, b, c;",
     sum<4>([&](int i) { return u32(u8((u64(b) << 32 | a) >> 8 * ((c % 4 - i) & 7))) << 8 * i; }))
CASE("prmt.b32.ecr d, a, b, c;",
     sum<4>([&](int i) { return u32(u8(a >> 8 * std::min(i, int(c & 3)))) << 8 * i; }))
CASE("fns.b32 d, a, 0, 2;", u32(a & (a - 1) ? __builtin_ctz(a & (a - 1)) : -1))
CASE("fns.b32 d, a, 31, -1;", u32(a ? 31 - __builtin_clz(a) : -1))
CASE("mov.b64 {_, t}, A; mov.b32 d, {x, y}; mov.b64 D, {t, d}; mov.b32 d, 0;",
     A >> 32 | u64(x) << 32 | u64(y) << 48)

CASE("setp.lo.u32 p, a, b;", a < b)
CASE("setp.ne.u32 q, c, 0; setp.gt.xor.s32 q|p, a, b, !q;", !(i32(a) > i32(b)) != !c)
CASE("setp.leu.f32 p, a, b;", !(f(a) > f(b)))
CASE("setp.lt.f16x2 q|p, a, b;", h(a >> 16) < h(b >> 16))
CASE("set.ge.u32.f64 d, A, B;", f(A) >= f(B) ? ~0u : 0)
CASE("set.gt.f16x2.f16x2 d, a, b;",
     sum<2>([&](int i) { return h(a >> 16 * i) > h(b >> 16 * i) ? 0x3c00u << 16 * i : 0; }))
CASE("slct.b32.f32 d, a, b, c;", f(c) >= 0 ? a : b)
CASE("testp.subnormal.f32 q, a; selp.b32 d, b, 7, q;", std::fpclassify(f(a)) == FP_SUBNORMAL ? b : 7)
CASE("setp.lt.s32 q, a, 0; @q mov.b32 d, b; @!q not.b32 d, c;", i32(a) < 0 ? b : ~c)
CASE("{ .reg .u32 r<2>; mov.u32 r1, a; /* counts the ones */\n"
     "again: setp.eq.u32 q, r1, 0; @q bra done; // forward\n"
     "sub.u32 r0, r1, 1; and.b32 r1, r1, r0; add.u32 d, d, 1; bra again; done: }",
     u32(__builtin_popcount(a)))

CASE("fma.rn.f32 d, a, 0f40400000, -1.5;", fmaf(f(a), 3, -1.5f))
CASE("add.rn.ftz.f32 d, a, b;", flushed(flushed(f(a)) + flushed(f(b))))
CASE("mul.rn.sat.f32 d, a, b;", f(a) * f(b) > 0 ? std::min(f(a) * f(b), 1.0f) : 0)
CASE("max.f32 d, a, b;", f(a) == f(b) ? f(a & b) : f(a) > f(b) || std::isnan(f(b)) ? f(a) : f(b))
CASE("copysign.f64 D, A, B;", copysign(f(B), f(A)))
CASE("sub.rm.f32 d, a, b;", DOWN(f(a) - f(b)))
CASE("mul.rp.f32 d, a, b;", UP(f(a) * f(b)))
CASE("fma.rz.f32 d, a, b, c;", TRUNCATED(fmaf(f(a), f(b), f(c))))
CASE("div.rm.f32 d, a, b;", DOWN(f(a) / f(b)))
CASE("sqrt.rp.f32 d, a;", UP(sqrtf(f(a))))
CASE("add.rz.f64 D, A, B;", TRUNCATED(f(A) + f(B)))
CASE("add.rm.f64 D, A, B;", DOWN(f(A) + f(B)))
CASE("mul.rp.f64 D, A, B;", UP(f(A) * f(B)))
CASE("fma.rm.f64 D, A, B, C;", DOWN(fma(f(A), f(B), f(C))))
CASE("fma.rp.f64 D, A, B, C;", UP(fma(f(A), f(B), f(C))))
CASE("div.rp.f64 D, A, B;", UP(f(A) / f(B)))
CASE("rcp.rz.f64 D, A;", TRUNCATED(1 / f(A)))
CASE("sqrt.rm.f64 D, A;", DOWN(sqrt(f(A))))
CASE("fma.rn.f16 w, x, y, z;", _Float16(h(x) * h(y) + h(z)))
CASE("mul.rn.f16x2 t, a, b; mov.b32 {_, w}, t;", _Float16(h(a >> 16) * h(b >> 16)))
CASE("sub.rn.sat.f16 w, x, y;", _Float16(h(x) - h(y) > 0 ? std::min(h(x) - h(y), 1.0) : 0))

CASE("ex2.approx.f32 d, a;", Near{exp2f(f(a)), 0x1p-20f})
CASE("rsqrt.approx.ftz.f32 d, a;", Near{1 / sqrtf(flushed(f(a))), 0x1p-20f})
CASE("tanh.approx.f32 d, a;", Near{tanhf(f(a)), 0x1p-10f})

CASE("cvt.s32.s8 d, a;", u32(i32(i8(a))))
CASE("cvt.sat.u8.s32 d, a;", u32(clamp(i32(a), 0, 255)))
CASE("cvt.sat.s32.u64 d, A;", u32(std::min<u64>(A, INT32_MAX)))
CASE("cvt.rni.s32.f32 d, a;", u32(saturated<i32>(rintf(f(a)), 0)))
CASE("cvt.rzi.u32.f32 d, a;", saturated<u32>(f(a), 0))
CASE("cvt.rmi.s8.f32 d, a;", u32(i32(saturated<i8>(floorf(f(a)), 0))))
CASE("cvt.rpi.u64.f32 D, a;", saturated<u64>(ceilf(f(a)), 1ull << 63))
CASE("cvt.rzi.s32.f64 d, A;", u32(saturated<i32>(f(A), INT32_MIN)))
CASE("cvt.rni.u16.f16 w, x;", saturated<u16>(rint(h(x)), 0))
CASE("cvt.rz.f32.s32 d, a;", TRUNCATED(float(i32(a))))
CASE("cvt.rp.f32.u32 d, a;", UP(float(static_cast<long double>(a))))
CASE("cvt.rm.f64.s64 D, A;", DOWN(double(i64(A))))
CASE("cvt.rm.f32.f64 d, A;", DOWN(float(f(A))))
CASE("cvt.rmi.f32.f32 d, a;", floorf(f(a)))
CASE("cvt.f64.f16 D, x;", h(x))
CASE("cvt.rn.f16.f64 w, A;", _Float16(f(A)))
CASE("cvt.rp.f16.f32 w, a;", UP(_Float16(f(a))))
CASE("cvt.rz.f16.s32 w, a;", TRUNCATED(_Float16(double(i32(a)))))

CASE("vadd4.u32.u32.u32.sat d, a, b, c;",
     sum<4>([&](int i) { return u32(std::min(u8(a >> 8 * i) + u8(b >> 8 * i), 255)) << 8 * i; }))
CASE("vabsdiff4.u32.u32.u32.add d, a, b, c;",
     c + sum<4>([&](int i) { return abs(u8(a >> 8 * i) - u8(b >> 8 * i)); }))
CASE("vmax2.s32.s32.s32 d.h1, a.h01, b.h32, c;", u32(std::max(i16(a), i16(b >> 16))) << 16 | u16(c))
CASE("vavrg2.s32.s32.s32 d, a, b, c;", sum<2>([&](int i) {
         return u32(u16(lround((i16(a >> 16 * i) + i16(b >> 16 * i)) / 2.0))) << 16 * i; }))
CASE("vset4.s32.s32.lt d, a, b, c;",
     sum<4>([&](int i) { return u32(i8(a >> 8 * i) < i8(b >> 8 * i)) << 8 * i; }))
CASE("vshr.u32.u32.u32.clamp.add d, a, b, c;", (b < 32 ? a >> b : 0) + c)
CASE("vsub.s32.u32.s32.min d, a.b2, b.h0, c;", u32(std::min(u8(a >> 16) - i16(b), i32(c))))
CASE("vmad.u32.u32.u32 d, a.b1, b.h1, c;", u32(u8(a >> 8)) * (b >> 16) + c)
