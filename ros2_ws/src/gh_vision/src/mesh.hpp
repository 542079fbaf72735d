// Triangle meshes, and a z-buffer to draw them into. The simulator and perception both draw with it.
#pragma once

#include "geometry.hpp"

namespace ghv {

constexpr double NEAREST = 0.02;  // m. Nothing nearer to a camera is drawn.

struct Mesh {
  struct Edge {
    int from, to;     // As `face` runs.
    int face, other;  // `other` is -1 at a border.
  };

  // Triangles run anticlockwise, seen from outside.
  Mesh(std::vector<Vec> vertices, std::vector<std::array<int, 3>> faces);

  std::vector<Vec> vertices, normals;
  std::vector<std::array<int, 3>> faces;
  std::vector<Edge> edges;  // Those at which the surface bends or ends.
  double radius = 0;        // About the origin.
};

class Canvas {
 public:
  explicit Canvas(const Lens& lens) : lens(lens), window{0, 0, lens.width, lens.height}, nearness(lens.size()), face(lens.size(), -1) {}

  // Empties a window, to which drawing is then confined.
  void clear(const Window& to);
  // `pose` is in the optical frame. The faces are numbered from `first_face`.
  void draw(const Mesh& mesh, const Rigid& pose, int first_face = 0);
  // Empties just the pixels that the mesh could cover, and draws it.
  void draw_alone(const Mesh& mesh, const Rigid& pose);
  bool covers(int u, int v) const { return window.holds(u, v) && face[v * lens.width + u] >= 0; }

  Lens lens;
  Window window;
  std::vector<float> nearness;  // One over the depth; zero where nothing is drawn.
  std::vector<int> face;        // -1 there.
  std::vector<Vec> points;      // The last mesh's vertices, in the optical frame.

 private:
  void place(const Mesh& mesh, const Rigid& pose);
  Window around(const Vec* corners, std::size_t count, const Window& within) const;
  void fill(const Mesh& mesh, int first_face);
  void fill(Vec a, Vec b, Vec c, int number);
};

}  // namespace ghv
