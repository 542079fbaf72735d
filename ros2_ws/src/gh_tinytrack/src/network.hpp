// A plan made ready to run: weights repacked, and every buffer allocated.
#pragma once

#include <vector>

#include "convolution.hpp"
#include "tensor.hpp"
#include "weights.hpp"

namespace ghtt {

class Network {
 public:
  Network(const Plan& plan, Kernel kernel);

  Tensor& input() { return tensors_.front(); }
  const Tensor& output() const { return tensors_.back(); }
  const Tensor& run();

 private:
  struct Layer {
    Operation operation;
    int plus;
    bool relu;
    Floats weights;
    std::vector<float> biases;
    std::vector<int> windows, places;
    std::vector<Convolution> groups;
  };

  void prepare(Layer& layer, const Step& step, Tensor& from, Tensor& to);
  void enlarge(const Layer& layer, const Tensor& from, Tensor& to) const;

  Kernel kernel_;
  std::vector<Tensor> tensors_;  // The input, then each step's result.
  std::vector<Layer> layers_;
};

}  // namespace ghtt
