// The Python module. gh_vision.pyi describes it. Transforms cross as 4x4 matrices.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>

#include "depth_faults.hpp"
#include "regions.hpp"
#include "registration.hpp"
#include "stage.hpp"

namespace py = pybind11;
using namespace ghv;
using py::literals::operator""_a;

namespace {

template <typename T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;
using Triple = std::array<double, 3>;

template <typename T>
const T* checked(const Array<T>& array, py::ssize_t size) {
  if (array.size() != size) throw py::value_error("an array has the wrong size");
  return array.data();
}

Vec vec(const Triple& v) { return {v[0], v[1], v[2]}; }

Rigid rigid(const Array<double>& matrix) {
  const double* m = checked(matrix, 16);
  if (!std::all_of(m, m + 16, [](double value) { return std::isfinite(value); })) throw py::value_error("a pose is not finite");
  return {{{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}}, {m[3], m[7], m[11]}};
}

Array<double> matrix(const Rigid& pose) {
  const auto& [x, y, z] = pose.axes;
  const Vec o = pose.origin;
  const double m[] = {x.x, y.x, z.x, o.x, x.y, y.y, z.y, o.y, x.z, y.z, z.z, o.z, 0, 0, 0, 1};
  return Array<double>({4, 4}, m);
}

template <typename Row, typename T>
std::vector<Row> rows(const Array<T>& array) {
  std::vector<Row> copy(array.size() / 3);
  std::memcpy(static_cast<void*>(copy.data()), checked(array, 3 * copy.size()), copy.size() * sizeof(Row));
  return copy;
}

Array<double> points(const Frame& frame, const std::vector<int>& pixels) {
  std::vector<Vec> found;
  for (const int pixel : pixels) {
    const int width = frame.lens.width;
    if (frame.depth.at(pixel) > 0) found.push_back(frame.camera(frame.point(pixel % width, pixel / width)));
  }
  return Array<double>({py::ssize_t(found.size()), py::ssize_t(3)}, reinterpret_cast<const double*>(found.data()));
}

Plane level_plane(const Rigid& camera) { return {camera.turn_back({0, 0, 1}), camera.origin.z}; }

void bind_drawing(py::module_& module) {
  module.attr("TILE") = TILE;
  py::class_<Lens>(module, "Lens").def(py::init([](int width, int height, double fx, double fy, double cx, double cy) {
    if (!(width > 0 && height > 0 && fx > 0 && fy > 0 && std::isfinite(fx + fy + cx + cy))) throw py::value_error("not a lens");
    return Lens{width, height, fx, fy, cx, cy};
  }));
  py::class_<Mesh, std::shared_ptr<Mesh>>(module, "Mesh").def(py::init([](Array<double> vertices, Array<int> faces) {
    return Mesh(rows<Vec>(vertices), rows<std::array<int, 3>>(faces));
  }));
  py::class_<Light>(module, "Light").def(py::init([](Triple towards, Rgb ambient, Rgb direct, Triple shadow, double offset) {
    return Light{unit(vec(towards)), ambient, direct, vec(shadow), offset};
  }));
  py::class_<Faults>(module, "Faults")
      .def(py::init<double, double, double, double, double, double, double, double, double>(), "min_range"_a, "noise"_a,
           "noise_growth"_a, "dropout"_a, "edge"_a, "missing"_a, "swapped"_a, "flying"_a, "colour_noise"_a);
  struct Stage {
    std::vector<Body> bodies;
  };
  py::class_<Stage>(module, "Stage")
      .def(py::init())
      .def("add",
           [](Stage& stage, std::shared_ptr<Mesh> mesh, std::uint8_t label, Array<float> texture, double texel) {
             if (texture.size() != 3) checked(texture, 3 * TILE * TILE);
             stage.bodies.push_back({mesh, label, rows<Rgb>(texture), texel});
           })
      .def("render", [](const Stage& stage, const std::vector<Array<double>>& matrices, const Light& light, const Lens& lens,
                        Array<double> camera, const Faults* faults, std::uint64_t seed) {
        if (matrices.size() != stage.bodies.size()) throw py::value_error("each body needs one pose");
        std::vector<Rigid> poses;
        for (const auto& one : matrices) poses.push_back(rigid(one));
        Array<float> depth({lens.height, lens.width});
        Array<std::uint8_t> labels({lens.height, lens.width}), colour({lens.height, lens.width, 3});
        render(stage.bodies, poses, light, lens, rigid(camera), depth.mutable_data(), labels.mutable_data(), colour.mutable_data());
        if (faults) add_faults(*faults, seed, lens.width, lens.height, depth.mutable_data(), colour.mutable_data());
        return py::make_tuple(depth, labels, colour);
      });
}

void bind_results(py::module_& module) {
  py::class_<Tint>(module, "Tint");
  py::class_<Table>(module, "Table")
      .def_property_readonly("up", [](const Table& t) { return Triple{t.plane.up.x, t.plane.up.y, t.plane.up.z}; })
      .def_property_readonly("eye_height", [](const Table& t) { return t.plane.eye_height; })
      .def_property_readonly("pixels", [](const Table& t) { return Array<int>(t.pixels.size(), t.pixels.data()); });
  py::class_<Agreement> agreement(module, "Agreement");
  using Count = std::pair<const char*, int Agreement::*>;
  for (const auto& [name, field] : {Count{"support", &Agreement::support}, {"through", &Agreement::through},
                                    {"occluded", &Agreement::occluded}, {"covered", &Agreement::covered},
                                    {"edges", &Agreement::edges}, {"missing", &Agreement::missing},
                                    {"continued", &Agreement::continued}, {"outside", &Agreement::outside},
                                    {"points", &Agreement::points}}) {
    agreement.def_readonly(name, field);
  }
  agreement.def_readonly("misfit", &Agreement::misfit)
      .def_readonly("swell", &Agreement::swell)
      .def_readonly("edge_misfit", &Agreement::edge_misfit)
      .def_property_readonly("chroma", [](const Agreement& a) { return std::pair{a.chroma.red, a.chroma.blue}; });
}

void bind_perception(py::module_& module) {
  module.attr("TABLE") = TABLE, module.attr("UNCLAIMED") = UNCLAIMED, module.attr("OTHER") = OTHER;
  module.def("find_table", [](Array<float> depth, const Lens& lens, Array<double> camera, double height, double tilt) {
    return find_table(checked(depth, lens.size()), lens, level_plane(rigid(camera)), height, tilt);
  });
  py::class_<Frame>(module, "Frame")
      .def(py::init([](const Lens& lens, Array<float> depth, std::optional<Array<std::uint8_t>> colour, Array<double> pose,
                       const Table* table) {
        const Rigid camera = rigid(pose);
        return Frame(lens, checked(depth, lens.size()), colour ? checked(*colour, 3 * lens.size()) : nullptr, camera,
                     table ? table->plane : level_plane(camera), table ? table->noise : Noise{});
      }))
      .def_property_readonly("owners",
                             [](py::object self) {
                               const Frame& frame = self.cast<const Frame&>();
                               return Array<std::uint8_t>({frame.lens.height, frame.lens.width}, frame.owner.data(), self);
                             })
      .def_readonly("labelled", &Frame::labelled)
      .def("tint_of", [](const Frame& frame, const Table& table) {
        if (table.pixels.back() >= frame.lens.size()) throw py::value_error("that table is another image's");
        return frame.tint_of(table.pixels);
      })
      .def("separate",
           [](Frame& frame, const Tint& tint, Array<double> tool, const std::vector<std::pair<Triple, Triple>>& boxes, double reach) {
             std::vector<Box> robot;
             for (const auto& [centre, half] : boxes) robot.push_back({vec(centre), vec(half)});
             frame.separate(tint, rigid(tool), robot, reach);
           })
      .def("adopt", [](Frame& frame, Array<std::uint8_t> labels) { frame.adopt(checked(labels, frame.lens.size())); })
      .def("regions",
           [](const Frame& frame, std::size_t least) {
             std::vector<Array<int>> found;
             for (const Region& region : unclaimed_regions(frame, least)) found.emplace_back(region.size(), region.data());
             return found;
           })
      .def("points", [](const Frame& frame, Array<int> pixels) { return points(frame, {pixels.data(), pixels.data() + pixels.size()}); })
      .def("release",
           [](Frame& frame, std::uint8_t label) {
             if (!frame.labelled) std::replace(frame.owner.begin(), frame.owner.end(), label, UNCLAIMED);
           })
      .def("claim", [](Frame& frame, const Mesh& mesh, Array<double> pose,
                       std::uint8_t label) { return check(frame, mesh, rigid(pose), label, true); })
      .def("check", [](Frame& frame, const Mesh& mesh, Array<double> pose,
                       std::uint8_t label) { return check(frame, mesh, rigid(pose), label, false); })
      .def("refine", [](Frame& frame, const Mesh& mesh, Array<double> pose, std::uint8_t label, Array<double> information,
                        int reach, int iterations) {
        Information prior;
        std::memcpy(prior.data(), checked(information, 36), sizeof prior);
        const Fit fit = refine(frame, mesh, rigid(pose), label, prior, reach, iterations);
        return py::make_tuple(matrix(fit.pose), Array<double>({6, 6}, fit.information[0].data()), fit.agreement);
      });
}

}  // namespace

PYBIND11_MODULE(gh_vision, module) {
  bind_drawing(module);
  bind_results(module);
  bind_perception(module);
}
