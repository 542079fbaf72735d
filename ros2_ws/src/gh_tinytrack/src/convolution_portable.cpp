#include <algorithm>

#include "convolution.hpp"

namespace ghtt {
namespace {

// With the width fixed, compilers keep the sums in whatever vector registers there are.
template <int kWidth>
void convolve(const Convolution& job) {
  for (int pixel = 0; pixel < job.pixels; ++pixel) {
    float sums[kWidth];
    std::copy_n(job.biases, kWidth, sums);
    const float* weights = job.weights;
    for (int row = 0; row < job.rows; ++row) {
      const float* input = job.input + job.windows[pixel] + row * job.row_stride;
      for (int i = 0; i < job.run; ++i, weights += kWidth) {
        for (int channel = 0; channel < kWidth; ++channel) sums[channel] += input[i] * weights[channel];
      }
    }
    for (int channel = 0; channel < kWidth; ++channel) {
      const int place = job.places[pixel] + channel;
      const float sum = sums[channel] + (job.residual ? job.residual[place] : 0.0f);
      job.output[place] = job.relu ? std::max(sum, 0.0f) : sum;
    }
  }
}

}  // namespace

void convolve_portable(const Convolution& job) {
  (job.vectors == 3 ? convolve<24> : job.vectors == 2 ? convolve<16> : convolve<8>)(job);
}

}  // namespace ghtt
