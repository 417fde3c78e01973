# A user's Makefile: g++ builds the program, which loads its kernel from files.
loader: loader.cpp kernel.fatbin kernel.ptx
	g++ -I$(CUDA_PATH)/include $< -L$(CUDA_PATH)/lib64 -lcuda -lcudart -o $@

kernel.fatbin kernel.ptx: kernel.%: kernel.cu
	$(CUDA_PATH)/bin/nvcc -arch=compute_60 -$* $<
