// Textures and surfaces, against a reference that follows CUDA's programming guide. Coordinates
// are multiples of 1/8 texel, so that 8-bit weights and their products are exact in hardware too.
#include "check.h"

#include <cmath>
#include <vector>

#define OK(call) CHECK((call) == cudaSuccess)

enum { W = 8, H = 4, D = 4, PROBES = 64 };

static unsigned random_below(unsigned count) {
    static unsigned seed = 1;
    seed = seed * 1664525 + 1013904223;
    return (seed >> 8) % count;
}

template <class T> struct on_device {
    T *at;
    size_t count;
    explicit on_device(const std::vector<T> &from) : count(from.size()) {
        OK(cudaMalloc(&at, count * sizeof(T)));
        OK(cudaMemcpy(at, from.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    ~on_device() { OK(cudaFree(at)); }
    std::vector<T> read() const {
        std::vector<T> copy(count);
        OK(cudaMemcpy(copy.data(), at, count * sizeof(T), cudaMemcpyDeviceToHost));
        return copy;
    }
};

static void upload(cudaArray_t array, const void *from, size_t texel_bytes, int w, int h, int d) {
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr((void *)from, w * texel_bytes, w, h);
    copy.dstArray = array;
    copy.extent = make_cudaExtent(w, h, d);
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
}

static cudaResourceDesc resource_of(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

// One level of floats, on the host.
struct picture {
    int size[3];
    std::vector<float> texels;

    picture(int w, int h, int d) : size{w, h, d}, texels(w * h * d) {
        for (float &texel : texels) texel = random_below(64);
    }

    cudaArray_t as_array(cudaExtent extent, unsigned flags) const {
        cudaArray_t array;
        cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        OK(cudaMalloc3DArray(&array, &format, extent, flags));
        upload(array, texels.data(), sizeof(float), size[0], size[1], size[2]);
        return array;
    }

    float texel(const cudaTextureDesc &how, int axes, int x, int y, int z) const {
        int at[] = {x, y, z};
        for (int a = 0; a < axes; a++) {
            int n = size[a], turn = (int)std::floor(at[a] / (double)n), rest = at[a] - turn * n;
            if (!turn) continue;
            if (how.addressMode[a] == cudaAddressModeBorder) return how.borderColor[0];
            if (how.addressMode[a] == cudaAddressModeClamp || !how.normalizedCoords)
                at[a] = turn < 0 ? 0 : n - 1;
            else
                at[a] =
                    how.addressMode[a] == cudaAddressModeMirror && turn % 2 ? n - 1 - rest : rest;
        }
        return texels[(at[2] * size[1] + at[1]) * size[0] + at[0]];
    }

    double sample(const cudaTextureDesc &how, int axes, float4 where, int layer) const {
        double at[] = {where.x, where.y, where.z}, part[3] = {}, sum = 0;
        int whole[] = {0, 0, layer};
        for (int a = 0; a < axes; a++) {
            double x = at[a] * (how.normalizedCoords ? size[a] : 1) - 0.5 * how.filterMode;
            whole[a] = (int)std::floor(x);
            part[a] = how.filterMode * (x - whole[a]);
        }
        for (int k = 0; k <= (axes > 2); k++)
            for (int j = 0; j <= (axes > 1); j++)
                for (int i = 0; i <= 1; i++)
                    sum += (i ? part[0] : 1 - part[0]) * (j ? part[1] : 1 - part[1]) *
                           (k ? part[2] : 1 - part[2]) *
                           texel(how, axes, whole[0] + i, whole[1] + j, whole[2] + k);
        return sum;
    }
};

enum reader { ONE, TWO, THREE, ONE_LAYERED, TWO_LAYERED, LOD, CUBE, CUBES, FETCH, GATHER };

// w is the layer, the level, or which of the gathered texels.
__global__ void probe(cudaTextureObject_t texture, reader how, const float4 *places, float *out) {
    float4 at = places[threadIdx.x], four;
    float &value = out[threadIdx.x];
    switch (how) {
    case ONE: value = tex1D<float>(texture, at.x); break;
    case TWO: tex2D(&value, texture, at.x, at.y); break;
    case THREE: value = tex3D<float>(texture, at.x, at.y, at.z); break;
    case ONE_LAYERED: value = tex1DLayered<float>(texture, at.x, (int)at.w); break;
    case TWO_LAYERED: value = tex2DLayered<float>(texture, at.x, at.y, (int)at.w); break;
    case LOD: value = tex2DLod<float>(texture, at.x, at.y, at.w); break;
    case CUBE: value = texCubemap<float>(texture, at.x, at.y, at.z); break;
    case CUBES: value = texCubemapLayered<float>(texture, at.x, at.y, at.z, (int)at.w); break;
    case FETCH: value = tex1Dfetch<float>(texture, (int)at.x); break;
    case GATHER:
        four = tex2Dgather<float4>(texture, at.x, at.y);
        value = at.w == 0 ? four.x : at.w == 1 ? four.y : at.w == 2 ? four.z : four.w;
    }
}

template <class Reference>
static void compare(const cudaResourceDesc &resource, const cudaTextureDesc &how, reader read,
                    const std::vector<float4> &places, Reference reference) {
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    on_device<float4> in(places);
    on_device<float> out{std::vector<float>(places.size())};
    probe<<<1, places.size()>>>(texture, read, in.at, out.at);
    std::vector<float> got = out.read();
    for (size_t i = 0; i < places.size(); i++) {
        float4 at = places[i];
        bool is_right = std::fabs(got[i] - reference(at)) < 1e-3;
        if (!is_right)
            printf("reader %d, filter %d, mode %d, normalized %d: (%g, %g, %g, %g) is %g, not %g\n",
                   read, how.filterMode, how.addressMode[0], how.normalizedCoords, at.x, at.y, at.z,
                   at.w, got[i], (double)reference(at));
        CHECK(is_right);
    }
    OK(cudaDestroyTextureObject(texture));
}

// Inside and outside, and never on the edge between two texels. Along z the weights are halves.
static std::vector<float4> anywhere(bool is_normalized, unsigned layers) {
    auto along = [=](int size, int steps) {
        float x = (int)random_below(3 * size) - size + (1 + random_below(steps - 1)) / (float)steps;
        return is_normalized ? x / size : x;
    };
    std::vector<float4> places(PROBES);
    for (float4 &at : places)
        at = {along(W, 8), along(H, 8), along(D, 4), (float)random_below(layers)};
    return places;
}

static void every_mode(const cudaResourceDesc &resource, const picture &of, reader read, int axes) {
    for (int setting = 0; setting < 16; setting++) {
        cudaTextureDesc how = {};
        for (int a = 0; a < 3; a++) how.addressMode[a] = cudaTextureAddressMode((setting + a) % 4);
        how.filterMode = cudaTextureFilterMode(setting / 4 % 2);
        how.normalizedCoords = setting / 8;
        how.borderColor[0] = 5;
        compare(resource, how, read, anywhere(how.normalizedCoords, axes < 3 ? of.size[2] : 1),
                [&](float4 at) { return of.sample(how, axes, at, (int)at.w); });
    }
}

static void shapes() {
    const struct {
        reader read;
        int axes, height, depth;
        unsigned flags;
    } cases[] = {{ONE, 1, 0, 0, 0},
                 {TWO, 2, H, 0, 0},
                 {THREE, 3, H, D, 0},
                 {ONE_LAYERED, 1, 0, D, cudaArrayLayered},
                 {TWO_LAYERED, 2, H, D, cudaArrayLayered}};
    for (auto each : cases) {
        picture of(W, max(each.height, 1), max(each.depth, 1));
        cudaArray_t array = of.as_array(make_cudaExtent(W, each.height, each.depth), each.flags);
        every_mode(resource_of(array), of, each.read, each.axes);
        OK(cudaFreeArray(array));
    }
}

static void in_memory() {
    picture of(W, H, 1);
    cudaResourceDesc pitched = {}, linear = {};
    auto &rows = pitched.res.pitch2D;
    pitched.resType = cudaResourceTypePitch2D;
    rows.desc = cudaCreateChannelDesc<float1>(), rows.width = W, rows.height = H;
    OK(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, W * 4, H));
    OK(cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, of.texels.data(), W * 4, W * 4, H,
                    cudaMemcpyHostToDevice));
    every_mode(pitched, of, TWO, 2);

    linear.resType = cudaResourceTypeLinear;
    linear.res.linear = {rows.devPtr, rows.desc, W * 4};
    compare(linear, {}, FETCH, anywhere(false, 1),
            [&](float4 at) { return (unsigned)(int)at.x < W ? of.texels[(int)at.x] : 0; });
    OK(cudaFree(rows.devPtr));
}

// The programming guide's own examples: a weight is rounded to 8 bits, even for a gather.
static void rounding_and_gather() {
    picture of(W, H, 1);
    of.texels[1] = 0, of.texels[2] = 256;
    cudaArray_t array = of.as_array(make_cudaExtent(W, H, 0), cudaArrayTextureGather);
    cudaTextureDesc how = {};
    how.addressMode[0] = how.addressMode[1] = cudaAddressModeClamp;
    compare(resource_of(array), how, GATHER, anywhere(false, 4), [&](float4 at) {
        int i = (int)std::floor(at.x - 0.5), j = (int)std::floor(at.y - 0.5);
        return of.texel(how, 2, i + (at.w == 1 || at.w == 2), j + (at.w < 2), 0);
    });
    compare(resource_of(array), how, GATHER, {{2.49805f, 0.75f, 0, 3}}, [](float4) { return 256; });
    how.filterMode = cudaFilterModeLinear;
    compare(resource_of(array), how, TWO, {{1.5f + 76.2f / 256, 0.5f, 0, 0}},
            [](float4) { return 76; });
    OK(cudaFreeArray(array));
}

static void mipmaps() {
    const picture levels[] = {{W, H, 1}, {W / 2, H / 2, 1}, {W / 4, 1, 1}, {1, 1, 1}};
    cudaResourceDesc resource = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    resource.resType = cudaResourceTypeMipmappedArray;
    cudaMipmappedArray_t &mipmap = resource.res.mipmap.mipmap;
    OK(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(W, H, 0), 4));
    cudaArray_t level;
    for (int i = 0; i < 4; i++) {
        OK(cudaGetMipmappedArrayLevel(&level, mipmap, i));
        upload(level, levels[i].texels.data(), 4, levels[i].size[0], levels[i].size[1], 1);
    }
    for (int blends = 0; blends < 2; blends++) {
        cudaTextureDesc how = {};
        how.normalizedCoords = 1;
        how.mipmapFilterMode = cudaTextureFilterMode(blends);
        how.maxMipmapLevelClamp = 2;
        std::vector<float4> places = anywhere(true, 8);
        for (float4 &at : places) at.w = at.w / 2 - 0.75f;
        compare(resource, how, LOD, places, [&](float4 at) {
            double lod = std::fmin(std::fmax(at.w, 0), 2);
            if (!blends) lod = std::round(lod);
            int finer = (int)lod;
            return (finer + 1 - lod) * levels[finer].sample(how, 2, at, 0) +
                   (lod - finer) * levels[finer + 1].sample(how, 2, at, 0);
        });
    }
    OK(cudaGetMipmappedArrayLevel(&level, mipmap, 1));
    compare(resource_of(level), {}, TWO, {{2.5f, 1.5f, 0, 0}},
            [&](float4) { return levels[1].texels[W / 2 + 2]; });
    OK(cudaFreeMipmappedArray(mipmap));
}

static void cubemaps() {
    for (int layers = 1; layers <= 2; layers++) {
        picture of(H, H, 6 * layers);
        std::vector<float4> places;
        std::vector<float> wanted;
        for (int i = 0; i < PROBES; i++) {
            int x = random_below(H), y = random_below(H), slice = i % (6 * layers);
            float s = (2 * x + 1.0f) / H - 1, t = (2 * y + 1.0f) / H - 1;
            const float3 faces[] = {{1, -t, -s}, {-1, -t, s}, {s, 1, t},
                                    {s, -1, -t}, {s, -t, 1},  {-s, -t, -1}};
            float3 to = faces[slice % 6];
            places.push_back({2 * to.x, 2 * to.y, 2 * to.z, slice / 6 + i / 128.0f});
            wanted.push_back(of.texels[(slice * H + y) * H + x]);
        }
        cudaArray_t array = of.as_array(make_cudaExtent(H, H, 6 * layers),
                                        cudaArrayCubemap | (layers > 1 ? cudaArrayLayered : 0));
        cudaTextureDesc how = {};
        how.normalizedCoords = 1;
        compare(resource_of(array), how, layers > 1 ? CUBES : CUBE, places,
                [&](float4 at) { return wanted[(int)(at.w * 128) % 128]; });
        OK(cudaFreeArray(array));
    }
}

template <class T> __global__ void read_row(cudaTextureObject_t texture, T *out) {
    out[threadIdx.x] = tex2D<T>(texture, threadIdx.x + 0.5f, 0.5f);
}

template <class T, class Stored>
static std::vector<T> read_as(std::vector<Stored> texels,
                              cudaChannelFormatDesc format = cudaCreateChannelDesc<Stored>()) {
    cudaArray_t array;
    cudaTextureObject_t texture;
    cudaTextureDesc how = {};
    if (sizeof(T) != sizeof(Stored) && format.f != cudaChannelFormatKindFloat)
        how.readMode = cudaReadModeNormalizedFloat;
    OK(cudaMallocArray(&array, &format, texels.size(), 1));
    upload(array, texels.data(), sizeof(Stored), texels.size(), 1, 1);
    cudaResourceDesc resource = resource_of(array);
    OK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    on_device<T> out{std::vector<T>(texels.size())};
    read_row<<<1, texels.size()>>>(texture, out.at);
    std::vector<T> got = out.read();
    OK(cudaDestroyTextureObject(texture));
    OK(cudaFreeArray(array));
    return got;
}

static void formats() {
    uchar4 bytes = read_as<uchar4, uchar4>({{0, 0, 0, 0}, {1, 128, 3, 255}})[1];
    CHECK(bytes.x == 1 && bytes.y == 128 && bytes.z == 3 && bytes.w == 255);
    short2 shorts = read_as<short2, short2>({{-32768, 77}})[0];
    CHECK(shorts.x == -32768 && shorts.y == 77);
    CHECK((read_as<unsigned, unsigned>({7, 0xffc00001})[1] == 0xffc00001));
    float4 unit = read_as<float4, char4>({{-128, -127, 0, 127}})[0];
    CHECK(unit.x == -1 && unit.y == -1 && unit.z == 0 && unit.w == 1);
    CHECK(std::fabs(read_as<float, unsigned short>({13107})[0] - 0.2f) < 1e-6f);
    std::vector<float> halves =
        read_as<float, unsigned short>({0xc100, 0x7c00, 0x0400}, cudaCreateChannelDescHalf());
    CHECK(halves[0] == -2.5f && halves[1] == INFINITY && halves[2] == 1.0f / 16384);
}

// Each thread copies the texel to its right, and the last of a row meets the boundary.
template <class T>
__global__ void shift(cudaSurfaceObject_t from, cudaSurfaceObject_t to, reader how,
                      cudaSurfaceBoundaryMode mode) {
    int x = threadIdx.x * sizeof(T), next = x + sizeof(T), y = threadIdx.y, z = threadIdx.z;
    T value;
    switch (how) {
    case ONE: return surf1Dwrite(surf1Dread<T>(from, next, mode), to, x);
    case THREE: return surf3Dwrite(surf3Dread<T>(from, next, y, z, mode), to, x, y, z);
    case ONE_LAYERED:
        return surf1DLayeredwrite(surf1DLayeredread<T>(from, next, z, mode), to, x, z);
    case TWO_LAYERED:
        return surf2DLayeredwrite(surf2DLayeredread<T>(from, next, y, z, mode), to, x, y, z);
    default:
        surf2Dread(&value, from, next, y, mode);
        surf2Dwrite(value, to, x, y);
        surf2Dwrite(value, to, x, y + H, cudaBoundaryModeZero);
    }
}

template <class T> static void surfaces(reader how, int height, int depth, unsigned flags = 0) {
    int h = max(height, 1), d = max(depth, 1), row = W * sizeof(T);
    std::vector<unsigned char> before(row * h * d), after(before.size());
    for (unsigned char &byte : before) byte = random_below(256);
    cudaArray_t arrays[2];
    cudaSurfaceObject_t objects[2];
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    for (int i = 0; i < 2; i++) {
        OK(cudaMalloc3DArray(&arrays[i], &format, make_cudaExtent(W, height, depth),
                             flags | cudaArraySurfaceLoadStore));
        cudaResourceDesc resource = resource_of(arrays[i]);
        OK(cudaCreateSurfaceObject(&objects[i], &resource));
    }
    upload(arrays[0], before.data(), sizeof(T), W, h, d);
    for (cudaSurfaceBoundaryMode mode : {cudaBoundaryModeZero, cudaBoundaryModeClamp}) {
        shift<T><<<1, dim3(W, h, d)>>>(objects[0], objects[1], how, mode);
        cudaMemcpy3DParms copy = {};
        copy.srcArray = arrays[1];
        copy.dstPtr = make_cudaPitchedPtr(after.data(), row, W, h);
        copy.extent = make_cudaExtent(W, h, d);
        copy.kind = cudaMemcpyDeviceToHost;
        OK(cudaMemcpy3D(&copy));
        for (size_t i = 0; i < after.size(); i++) {
            bool is_last = i % row >= row - sizeof(T);
            CHECK(after[i] == (!is_last                        ? before[i + sizeof(T)]
                               : mode == cudaBoundaryModeClamp ? before[i]
                                                               : 0));
        }
    }
    for (int i = 0; i < 2; i++) {
        OK(cudaDestroySurfaceObject(objects[i]));
        OK(cudaFreeArray(arrays[i]));
    }
}

int main() {
    formats();
    surfaces<unsigned char>(ONE, 0, 0);
    surfaces<float>(TWO, H, 0);
    surfaces<float4>(THREE, H, D);
    surfaces<uchar2>(ONE_LAYERED, 0, D, cudaArrayLayered);
    surfaces<short4>(TWO_LAYERED, H, D, cudaArrayLayered);
    shapes();
    in_memory();
    mipmaps();
    cubemaps();
    rounding_and_gather();
}
