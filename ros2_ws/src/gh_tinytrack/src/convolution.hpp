// One group of a convolution's output channels, laid out for the kernels.
#pragma once

namespace ghtt {

constexpr int kMaxGroupVectors = 3;

// Inputs have a border of zeros, and channels come last. So one row of a window is one unbroken run of floats.
struct Convolution {
  const float* input;
  const int* windows;  // For each output pixel, where its window starts in `input`.
  int rows, run, row_stride;

  const float* weights;  // rows x run x (8 * vectors), aligned to 32 bytes.
  const float* biases;
  int vectors;  // The group's channels, in eights.

  float* output;
  const float* residual;  // Laid out like `output`, or null.
  const int* places;      // For each output pixel, where it starts in both.
  int pixels;
  bool relu;
};

using Kernel = void (*)(const Convolution&);

void convolve_portable(const Convolution& job);
void convolve_avx2(const Convolution& job);

}  // namespace ghtt
