#!/usr/bin/env python3
"""Fits every polynomial of the maths library, and rewrites the three headers that hold them.

Run it by hand after a change. It needs mpmath and clang-format.

Each fit is weighted least squares at Chebyshev nodes, brought near to minimax by Lawson's
reweighting. The weight turns the polynomial's error into that of the function that it serves.
Coefficients are rounded from the lowest up, and those above make up for each rounding.
"""
import decimal
import pathlib
import subprocess
from decimal import Decimal

from mpmath import (asin, atan, atanh, besseli, besselj, besseljzero, bessely, besselyzero, cos,
                    erf, erfc, exp, expm1, log, log1p, loggamma, mp, mpf, pi, rgamma,
                    sin, sinh, sqrt, tan, tanh)

mp.prec = 160
decimal.getcontext().prec = 120
FLOAT, DOUBLE = 24, 53


def least_squares(nodes, values, weights, terms, rounded):
    moments, right = [0] * (2 * terms - 1), [0] * terms
    for node, value, power in zip(nodes, values, weights):
        for i in range(2 * terms - 1):
            moments[i] += power
            if i < terms:
                right[i] += power * value
            power *= node
    rows = [moments[i:i + terms] + [right[i]] for i in range(terms)]
    for pivot in reversed(range(terms)):
        for row in rows[:pivot]:
            factor = row[pivot] / rows[pivot][pivot]
            row[:] = [a - factor * b for a, b in zip(row, rows[pivot])]
    solution = []
    for i, row in enumerate(rows):
        solution.append(rounded((row[-1] - sum(a * c for a, c in zip(row, solution))) / row[i]))
    return solution


def minimax(function, scale, low, high, terms, bits):
    """Returns the coefficients as C++, and log2 of the largest |error| / scale."""
    count, low, high = 6 * terms, mpf(low), mpf(high)
    nodes = [low + (high - low) * sin(pi * (i + 0.45) / (2 * count))**2 for i in range(count)]
    nodes, values, scales = ([Decimal(str(f(t))) for t in nodes] for f in (mpf, function, scale))

    def errors(coefficients):
        return [abs((sum(c * t**i for i, c in enumerate(coefficients)) - value) / size)
                for t, value, size in zip(nodes, values, scales)]

    weights = [1 / size**2 for size in scales]
    for _ in range(12):
        misses = errors(least_squares(nodes, values, weights, terms, Decimal))
        weights = [weight * (miss + max(misses) / 50) for weight, miss in zip(weights, misses)]
    coefficients = least_squares(nodes, values, weights, terms,
                                 lambda c: Decimal(float(mpf(str(c), prec=bits))))
    spell = "{:.8e}f".format if bits == FLOAT else repr
    return ("{" + ", ".join(spell(float(c)) for c in coefficients) + "}",
            "2^%.1f" % log(mpf(str(max(errors(coefficients)))), 2))


def fit(name, meaning, function, scale=None, *, single=None, double=None):
    """`single` and `double` are each the interval's ends and the number of terms."""
    kinds = [(*how, bits) for how, bits in ((single, FLOAT), (double, DOUBLE)) if how]
    lists, errors = zip(*(minimax(function, scale or function, *kind) for kind in kinds))
    notes = "; ".join("%s on [%.4g, %.4g]" % (e, *kind[:2]) for e, kind in zip(errors, kinds))
    if len(kinds) == 2:
        text = "fits<%d, %d> %s = {%s}" % (single[2], double[2], name, ", ".join(lists))
    else:
        text = "%s %s[] = %s" % ("float" if single else "double", name, lists[0])
    return "// %s\n// Error: %s.\nconstexpr %s;\n" % (meaning, notes, text)


def both(name, meaning, function, scale, low, high, single, double):
    return fit(name, meaning, function, scale, single=(low, high, single),
               double=(low, high, double))


def odd(name, meaning, function, **kinds):
    """function(x) = x + x z P(z), where z = x^2."""
    return fit(name, meaning + " = x + x z P(z), z = x^2",
               lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z,
               lambda z: function(sqrt(z)) / z**1.5, **kinds)


def log_of_ratio(z):
    return 2 * atanh(sqrt(z)) / sqrt(z)


def elementary():
    quarter = (pi / 4 * 1.002)**2
    yield both("exp_fit", "e^r = 1 + r + r^2 P(r)", lambda r: (expm1(r) - r) / r**2,
               lambda r: exp(r) / r**2, -0.3467, 0.3467, 5, 10)
    yield both("exp2_fit", "2^r = 1 + r P(r)", lambda r: (2**r - 1) / r, lambda r: 2**r / r,
               -0.5, 0.5, 6, 11)
    yield fit("exp10_fit", "10^r = 1 + r P(r)", lambda r: (10**r - 1) / r, lambda r: 10**r / r,
              double=(-0.1506, 0.1506, 12))
    yield both("expm1_fit", "e^r - 1 = r + r^2 P(r)", lambda r: (expm1(r) - r) / r**2,
               lambda r: expm1(r) / r**2, -0.41, 0.41, 6, 11)
    for name, low, high, terms in ("log", -0.2929, 0.4143, 8), ("log1p", -0.25, 0.5, 9):
        yield fit(name + "_float_fit", "ln(1 + f) = f + f^2 P(f)", lambda f: (log1p(f) - f) / f**2,
                  lambda f: log1p(f) / f**2, single=(low, high, terms))
        yield fit(name + "_double_fit", "ln((1 + s) / (1 - s)) = 2 s + s z P(z), z = s^2",
                  lambda z: (log_of_ratio(z) - 2) / z, lambda z: 2 / z,
                  double=(0, (high / (2 + high))**2, 7))
    yield fit("pow_float_fit", "ln((2 + u) / (2 - u)) = u + u z P(z), z = u^2",
              lambda z: (log_of_ratio(z / 4) / 2 - 1) / z, lambda z: 1 / z, single=(0, 0.1178, 4))
    yield fit("pow_double_fit", "ln((2 + u) / (2 - u)) = u + u z (1/12 + z P(z)), z = u^2",
              lambda z: (log_of_ratio(z / 4) / 2 - 1 - z / 12) / z**2, lambda z: 1 / z**2,
              double=(0, 0.1178, 7))
    yield odd("sin_fit", "sin x", sin, single=(0, quarter, 3), double=(0, quarter, 6))
    yield both("cos_fit", "cos x = 1 + z P(z), z = x^2", lambda z: (cos(sqrt(z)) - 1) / z,
               lambda z: cos(sqrt(z)) / z, 0, quarter, 4, 7)
    yield odd("tan_fit", "tan x", tan, single=(0, quarter, 6), double=(0, quarter, 14))
    yield odd("atan_fit", "atan x", atan, single=(0, 1, 8), double=(0, 1, 20))
    yield odd("asin_fit", "asin x", asin, single=(0, 0.25, 5), double=(0, 0.25, 12))
    yield odd("sinh_fit", "sinh x", sinh, single=(0, 2.2**2, 5), double=(0, 1.44, 7))
    yield odd("tanh_fit", "tanh x", tanh, single=(0, 0.64, 6), double=(0, 0.64, 13))
    yield both("erf_near_fit", "erf x = x + x P(x^2)", lambda z: erf(sqrt(z)) / sqrt(z) - 1,
               lambda z: erf(sqrt(z)) / sqrt(z), 0, 1, 7, 12)
    yield fit("erf_far_float_fit", "erf(1 + t) = 1 - 2^P(t)", lambda t: log(erfc(1 + t), 2),
              lambda t: 1 / (erfc(1 + t) + 1e-6), single=(0, 3, 7))
    yield fit("erf_far_double_fit", "erf(1 + t) = 1 - e^P(t)", lambda t: log(erfc(1 + t)),
              lambda t: 1 / (erfc(1 + t) + 1e-13), double=(0, 5, 18))


def bessel_pieces(name, function, pieces):
    """Each piece is its end, the point or zero that it is about, and its number of terms."""
    rows, start = [], pieces[0]
    for end, centre, terms in pieces[1:]:
        is_zero = abs(function(centre)) < 1e-30
        coefficients, error = minimax(
            lambda t: function(centre + t) / (t if is_zero else 1),
            lambda t: function(centre + t) / (t if is_zero else 1),
            start - centre, end - centre, terms, DOUBLE)
        rows.append("// Error: %s.\n{%r, {%r, %r}, %s, %s}" % (
            error, end, float(centre), float(centre - float(centre)), str(is_zero).lower(),
            coefficients))
        start = end
    return "constexpr bessel_piece %s[] = {\n%s};\n" % (name, ",\n".join(rows))


def stirling_tail(x):
    return loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2


def smooth_part_of_y(n, x):
    return (bessely(n, x) - 2 / pi * (log(x) * besselj(n, x) - n / x)) / x**n


def rare():
    yield fit("rgamma_fit", "1 / gamma(1 + t) = 1 + t P(t)", lambda t: (rgamma(1 + t) - 1) / t,
              double=(-0.5, 0.5, 17))
    yield fit("lgamma_fit", "ln gamma(2 + t) = t P(t)", lambda t: loggamma(2 + t) / t,
              double=(-0.5, 1, 21))
    yield fit("stirling_fit", "ln gamma(x) = (x - 1/2) ln x - x + ln sqrt(2 pi) + P(1 / x^2) / x",
              lambda z: stirling_tail(z**-0.5) / sqrt(z), lambda z: z**-0.5, double=(0, 1 / 64, 6))
    yield ("// Up to `end`, the function is P(t), or t P(t) about a zero, where t = x - centre.\n"
           "struct bessel_piece {\ndouble end;\npair<double> centre;\nbool is_zero;\n"
           "double coefficients[28];\n};\n")
    j, y = besseljzero, besselyzero
    yield bessel_pieces("j0_pieces", lambda x: besselj(0, x),
                        [0, (1.2, 0, 14), (4, j(0, 1), 16), (7, j(0, 2), 16), (8, 7.5, 13)])
    yield bessel_pieces("j1_pieces", lambda x: besselj(1, x),
                        [0, (2, 0, 15), (5.4, j(1, 1), 17), (8, j(1, 2), 16)])
    yield bessel_pieces("y0_pieces", lambda x: bessely(0, x),
                        [0.6, (1.3, y(0, 1), 26), (2.7, 2, 25), (5.5, y(0, 2), 21),
                         (8, y(0, 3), 17)])
    yield bessel_pieces("y1_pieces", lambda x: bessely(1, x),
                        [1.4, (2.9, y(1, 1), 26), (4.2, 3.5, 18), (7, y(1, 2), 20), (8, 7.5, 13)])
    for n, end in (0, 0.36), (1, 1.96):
        yield fit("y%d_near_fit" % n,
                  "Y%d(x) = 2/pi ln x J%d(x) %s P(x^2)" % (n, n, "- 2/pi / x + x" if n else "+"),
                  lambda z: smooth_part_of_y(n, sqrt(z)),
                  lambda z: bessely(n, sqrt(z)) / z**(n / 2), double=(0, end, 7 + 2 * n))
    for n in 0, 1:
        def hankel(z):
            x = z**-0.5
            return (besselj(n, x) + 1j * bessely(n, x)) * sqrt(pi * x) * exp(-1j * (x - n * pi / 2))
        meaning = "(J%d + i Y%d) sqrt(pi x) = (1 - i) (P + i Q / x) e^(i %s): %%s(1 / x^2)" % (
            n, n, "(x - pi/2)" if n else "x")
        yield fit("hankel_p%d_fit" % n, meaning % "P", lambda z: (hankel(z) / (1 - 1j)).real,
                  double=(0, 1 / 64, 10))
        yield fit("hankel_q%d_fit" % n, meaning % "Q",
                  lambda z: (hankel(z) / (1 - 1j)).imag / sqrt(z), lambda z: z**-0.5,
                  double=(0, 1 / 64, 10))
    words = ("0x%016x" % (two_over_pi(64 * i) % 2**64) for i in range(20))
    yield ("// The bits of 2/pi, after a word for its whole part.\n"
           "constexpr unsigned long long two_over_pi[] = {%s};\n" % ", ".join(words))


@mp.workprec(1400)
def two_over_pi(shift):
    return int(2 / pi * 2**shift)


def erfinv_from_log(w):
    """The x for which 1 - erf(x)^2 = e^-w, by Newton's method on ln erfc."""
    goal, x = -w - log1p(sqrt(-expm1(-w))), sqrt(w)
    for _ in range(9):
        x += (log(erfc(x)) - goal) * erfc(x) * exp(x * x) * sqrt(pi) / 2
    return x


def scaled_i(n, x):
    return besseli(n, x) * exp(-x) * sqrt(x)


def special():
    yield both("sinpi_fit", "sin(pi r) = r (3.140625 + P(r^2))",
               lambda z: sin(pi * sqrt(z)) / sqrt(z) - 3.140625, lambda z: pi, 0, 1 / 16, 4, 7)
    yield both("cospi_fit", "cos(pi r) = 1 + z P(z), z = r^2",
               lambda z: (cos(pi * sqrt(z)) - 1) / z, lambda z: 1 / z, 0, 1 / 16, 4, 7)

    for kind, k, size in (("float", 2, {"single": (-1, 1, 11)}),
                          ("double", 4, {"double": (-1, 1, 24)})):
        def scaled_erfcx(q):
            x = k * (1 + q) / (1 - q)
            return (1 + 2 * x) * erfc(x) * exp(x * x)
        yield fit("erfcx_%s_fit" % kind, "(1 + 2 x) erfcx x = 1 + P((x - %d) / (x + %d))" % (k, k),
                  lambda q: scaled_erfcx(q) - 1, scaled_erfcx, **size)

    def middle(t):
        w = t + log(8)
        return erfinv_from_log(w) / sqrt(-expm1(-w))
    yield fit("erfinv_middle_fit", "erfinv x = x + x P(t), t = -ln(8 (1 - x^2))",
              lambda t: middle(t) - 1, middle,
              single=(-log(8), log(16), 10), double=(-log(8), log(16), 22))

    def tail(centre):
        return lambda t: erfinv_from_log((t + centre)**-4) * (t + centre)**2 - 1
    meaning = "erfinv x = s + s P(1 / sqrt s - %s), s = sqrt(-ln(1 - x^2))"
    yield fit("erfinv_tail_fit", meaning % 0.5, tail(0.5), lambda t: 1,
              single=(10.2**-0.5 - 0.5, 2.2**-0.5 - 0.5, 11),
              double=(5**-0.5 - 0.5, 2.2**-0.5 - 0.5, 23))
    yield fit("erfinv_end_fit", meaning % 0.3125, tail(0.3125), lambda t: 1,
              double=(27.3**-0.5 - 0.3125, 5**-0.5 - 0.3125, 20))
    for n in 0, 1:
        yield fit("i%d_near_fit" % n, "I%d(x) = %s(1 + z P(z)), z = x^2" % (n, "x/2 " * n),
                  lambda z: (besseli(n, sqrt(z)) / (sqrt(z) / 2)**n - 1) / z, double=(0, 64, 15))
        yield fit("i%d_far_fit" % n, "I%d(x) = e^x P(1 / x - 1/16) / sqrt x" % n,
                  lambda t: scaled_i(n, 1 / (t + 0.0625)),
                  double=(1 / 714 - 0.0625, 0.0625, 23))


def write(path, include, parts):
    guard = path.name.upper().replace(".", "_")
    path.write_text(
        "// Written by the maths library's fit.py, which says how. An error is relative, and "
        "leaves out\n// the roundings of evaluation. Coefficients start with the lowest.\n"
        '#ifndef %s\n#define %s\n#include "%s"\n\nnamespace aw_maths {\n\n%s\n'
        "} // namespace aw_maths\n#endif\n" % (guard, guard, include, "\n".join(parts)))
    subprocess.run(["clang-format", "-i", path], check=True)


if __name__ == "__main__":
    here = pathlib.Path(__file__).resolve().parent
    write(here / "elementary_fits.h", "compile/prelude/aw_real.cuh", elementary())
    write(here / "rare_fits.h", "compile/prelude/aw_real.cuh", rare())
    write(here.parents[3] / "src/compile/prelude/aw_special_fits.cuh", "aw_real.cuh", special())
