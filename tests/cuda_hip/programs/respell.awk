# Usage: awk -v folder=FOLDER -f respell.awk PAIRS FILE...
# Writes each file into the folder in HIP's spelling. A line of PAIRS has CUDA's name and HIP's.
BEGIN {
    header["cuda_runtime.h"] = header["cuda.h"] = "hip/hip_runtime.h"
    header["nvrtc.h"] = "hip/hiprtc.h"
    header["cuComplex.h"] = "hip/hip_complex.h"
    header["cublas_v2.h"] = "hipblas/hipblas.h"
    header["cusolverDn.h"] = "hipsolver/hipsolver.h"
    header["cusparse.h"] = "hipsparse/hipsparse.h"
    # matrices.h pastes these onto names.
    hip["cublasS"] = "hipblasS"; hip["cusolverDnS"] = "hipsolverDnS"
    hip["cublasD"] = "hipblasD"; hip["cusolverDnD"] = "hipsolverDnD"
}

NR == FNR { hip[$1] = $2; next }

$1 == "#include" {
    name = substr($2, 2, length($2) - 2)
    if (name in header) $2 = "<" header[name] ">"
}

{
    for (line = ""; match($0, /[A-Za-z0-9_]+/); $0 = substr($0, RSTART + RLENGTH)) {
        word = substr($0, RSTART, RLENGTH)
        line = line substr($0, 1, RSTART - 1) (word in hip ? hip[word] : word)
    }
    print line $0 >(folder "/" FILENAME)
}
