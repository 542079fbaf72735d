// One frame of depth and colour, split into the table and what is on it.
#pragma once

#include "mesh.hpp"
#include "table.hpp"

namespace ghv {

// Who a pixel belongs to. Known objects have the numbers between the first two.
constexpr std::uint8_t TABLE = 0, UNCLAIMED = 254, OTHER = 255;

// Red's and blue's shares of a colour. Shade and most textures leave them alone.
struct Chroma {
  float red = 0, blue = 0;

  float squared_distance(Chroma other) const {
    const float r = red - other.red, b = blue - other.blue;
    return r * r + b * b + (r + b) * (r + b);
  }
  float distance(Chroma other) const { return std::sqrt(squared_distance(other)); }
};

constexpr float ALIKE = 0.12f;  // Two pixels of one object are no further apart in chroma.

struct Tint {
  Chroma mean;
  float reach;  // Nothing of the table is further from it.
};

// Along the axes of the frame that it is given in.
struct Box {
  Vec centre, half;
};

struct Frame {
  Frame(const Lens& lens, const float* depth, const std::uint8_t* colour, const Rigid& camera, Plane table, Noise noise);

  // The table's own colour, from some of its pixels.
  Tint tint_of(const std::vector<int>& pixels) const;
  // By height and colour. What is in a box in the `tool` frame, or over `reach` m from the table's centre, is OTHER.
  void separate(const Tint& table, const Rigid& tool, const std::vector<Box>& robot, double reach);
  // By a segmentation image.
  void adopt(const std::uint8_t* labels);

  Chroma chroma(int pixel) const;
  Vec point(int u, int v) const { return depth[v * lens.width + u] * lens.ray(u, v); }

  Lens lens;
  Rigid camera;  // In the table frame.
  Plane table;
  Noise noise;
  bool labelled = false;
  std::vector<float> depth;
  std::vector<std::uint8_t> colour, owner;
  std::vector<std::uint8_t> tinted, raised;  // Whether it differs from the table in colour, and in height.
  Canvas canvas;

 private:
  void snap_edges();
};

}  // namespace ghv
