#include "stage.hpp"

namespace ghv {
namespace {

// Something linear in space, such as a texture coordinate, as a function of the optical frame.
struct Linear {
  Linear() = default;
  Linear(Vec along, double offset) : x(float(along.x)), y(float(along.y)), z(float(along.z)), offset(float(offset)) {}
  float at(float ray_x, float ray_y, float depth) const { return depth * (x * ray_x + y * ray_y + z) + offset; }

  float x = 0, y = 0, z = 0, offset = 0;
};

// How one triangle is coloured. It is worked out only for those that show.
struct Shader {
  const Body* body = nullptr;
  Linear column, row;
  Rgb direct;
};

// The texture is projected along the body's axis that the face looks along most.
Shader shader_for(const Body& body, int face, const Rigid& pose, const Light& light, const Rigid& camera) {
  const Vec normal = body.mesh->normals[face];
  const double sizes[] = {std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)};
  const auto along = std::max_element(sizes, sizes + 3) - sizes;
  const Rigid seen = camera.back(pose);
  const auto coordinate = [&](Vec axis) {
    const double far_from_zero = 1024 * TILE;  // So that truncating rounds down.
    return Linear((1 / body.texel) * axis, far_from_zero - dot(axis, seen.origin) / body.texel);
  };
  const float lit = float(255 * std::max(dot(pose.turn(normal), light.towards), 0.0));
  return {&body,
          coordinate(seen.axes[(along + 1) % 3]),
          coordinate(seen.axes[(along + 2) % 3]),
          {lit * light.direct[0], lit * light.direct[1], lit * light.direct[2]}};
}

// A run of pixels on one triangle. `x` is that of the first one's ray.
GHV_VECTORISED void shade(const Shader shader, const Linear shadow, const Rgb ambient, float x, float x_step, float y, int count,
                          const float* __restrict depth, std::uint8_t* __restrict colour) {
  const float* __restrict texels = shader.body->texture[0].data();
  const int mask = shader.body->texture.size() > 1 ? TILE - 1 : 0;
  for (int at = 0; at < count; ++at) {
    const float ray_x = x + x_step * float(at), across = shadow.at(ray_x, y, depth[at]), lit = std::min(across * across, 1.0f);
    const int row = int(shader.row.at(ray_x, y, depth[at])) & mask, column = int(shader.column.at(ray_x, y, depth[at])) & mask;
    for (int c = 0; c < 3; ++c) {
      const int level = int(texels[3 * (row * TILE + column) + c] * (ambient[c] + lit * shader.direct[c]));
      colour[3 * at + c] = std::uint8_t(std::min(level, 255));
    }
  }
}

}  // namespace

void render(const std::vector<Body>& bodies, const std::vector<Rigid>& poses, const Light& light, const Lens& lens,
            const Rigid& camera, float* depth, std::uint8_t* labels, std::uint8_t* colour) {
  Canvas canvas(lens);
  std::vector<int> first_faces{0};
  for (std::size_t at = 0; at < bodies.size(); ++at) {
    canvas.draw(*bodies[at].mesh, camera.back(poses[at]), first_faces.back());
    first_faces.push_back(first_faces.back() + int(bodies[at].mesh->faces.size()));
  }
  std::vector<Shader> shaders(first_faces.back());
  const Linear shadow(camera.turn_back(light.shadow), dot(light.shadow, camera.origin) + light.shadow_offset);
  const Rgb ambient{255 * light.ambient[0], 255 * light.ambient[1], 255 * light.ambient[2]};
  std::transform(canvas.nearness.begin(), canvas.nearness.end(), depth, [](float nearness) { return 1 / nearness; });
  for (int v = 0; v < lens.height; ++v) {
    const int* faces = &canvas.face[v * lens.width];
    for (int u = 0, count; u < lens.width; u += count) {
      const int face = faces[u], pixel = v * lens.width + u;
      count = int(std::find_if(faces + u, faces + lens.width, [=](int other) { return other != face; }) - faces) - u;
      if (face < 0) {
        std::fill_n(depth + pixel, count, NAN), std::fill_n(labels + pixel, count, 0), std::fill_n(colour + 3 * pixel, 3 * count, 0);
        continue;
      }
      if (!shaders[face].body) {
        const auto at = std::upper_bound(first_faces.begin(), first_faces.end(), face) - first_faces.begin() - 1;
        shaders[face] = shader_for(bodies[at], face - first_faces[at], poses[at], light, camera);
      }
      const Vec ray = lens.ray(u, v);
      std::fill_n(labels + pixel, count, shaders[face].body->label);
      shade(shaders[face], shadow, ambient, float(ray.x), float(1 / lens.fx), float(ray.y), count, depth + pixel, colour + 3 * pixel);
    }
  }
}

}  // namespace ghv
