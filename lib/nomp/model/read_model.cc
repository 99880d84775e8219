// A right checksum proves only that nobody slipped, so each value is checked against those before it as it is read.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "nomp/base/check.h"
#include "nomp/base/text.h"
#include "nomp/model/model_file.h"
#include "nomp/network/pooling.h"

namespace nomp::detail {
namespace {

// Far above what a spec allows, and low enough that no product of sizes overflows.
constexpr size_t kMostFeatures = size_t{1} << 24;
constexpr size_t kMostStoredLayers = 32;
constexpr size_t kMostGrids = 64;
constexpr size_t kMostName = 100;
/// Scaling a shorter one to unit length would overflow.
constexpr double kShortestAtom = 1e-30;

class ModelReader {
 public:
  explicit ModelReader(ModelContents contents) : format_(contents.format), bytes_(contents.bytes) {}

  TrainedModel read(size_t least_classes) {
    TrainedModel model{.provenance = std::string(bytes_.get_text())};
    for (size_t left = items("the number of versions", 0); left > 0; --left) {
      const std::string algorithm = name("an algorithm");
      model.versions.set(algorithm, count("a version", 0, INT32_MAX));
    }
    for (size_t left = items("the number of classes", least_classes); left > 0; --left)
      model.class_names.emplace_back(bytes_.get_text());
    model.intake.framed = {count("the images' height", 1, kMostImageSide),
                           count("the images' width", 1, kMostImageSide),
                           count("the number of channels", 1, kMostImageSide)};
    model.intake.framing = choose<Framing>("the fit", name("the fit"), kFramings);
    model.intake.side = count("the side to resize to", 0, kMostImageSide);
    model.intake.averages_mirror = format_ >= 2 && flag();
    if (format_ >= 3 && flag()) model.intake.range = range();
    for (size_t left = items("the number of stacks", 1); left > 0; --left)
      model.stacks.push_back(stack(model.intake.shape(), model.class_names.size()));
    if (!bytes_.rest().empty()) fail("{} bytes follow its last stack", bytes_.rest().size());
    return model;
  }

 private:
  size_t count(std::string_view what, size_t low, size_t high) {
    const auto value = bytes_.get<uint64_t>();
    if (value >= low && value <= high) return value;
    if (low == high) fail("{} is {}, but must be {}", what, value, low);
    fail("{} is {}, but must be from {} to {}", what, value, low, high);
  }
  size_t items(std::string_view what, size_t low) { return count(what, low, bytes_.rest().size() / sizeof(uint64_t)); }
  bool flag() { return count("a flag", 0, 1) == 1; }

  double number(std::string_view what, double low, double high) {
    const auto value = bytes_.get<double>();
    if (!(value >= low && value <= high)) fail("{} is {}, but must be from {} to {}", what, value, low, high);
    return value;
  }

  std::string name(std::string_view what) {
    const std::string_view text = bytes_.get_text();
    if (text.size() > kMostName ||
        !std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; }))
      fail("the name of {} is not a word", what);
    return std::string(text);
  }
  Pooling pooling() {
    return choose("a pooling", name("a pooling"), {"max", "mean"}) == "mean" ? Pooling::kMean : Pooling::kMax;
  }

  template <class T>
  std::vector<T> array(std::string_view what, size_t rows, size_t cols = 1) {
    const std::string_view bytes = bytes_.get_text();
    size_t size = 0;
    if (__builtin_mul_overflow(rows, cols, &size) || size != bytes.size() / sizeof(T) || bytes.size() % sizeof(T) != 0)
      fail("{} should be {} × {} values of {} bytes, but take {} bytes", what, rows, cols, sizeof(T), bytes.size());
    std::vector<T> values(size);
    if (size > 0) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }
  std::vector<float> floats(std::string_view what, size_t rows, size_t cols = 1, float largest = kLargestValue) {
    std::vector<float> values = array<float>(what, rows, cols);
    const auto bad = std::ranges::find_if(values, [&](float value) { return !(std::abs(value) <= largest); });
    if (bad != values.end()) fail("{} hold {}, but must lie within ±{}", what, *bad, largest);
    return values;
  }
  Matrix matrix(std::string_view what, size_t rows, size_t cols, float largest = kLargestValue) {
    const std::vector<float> values = floats(what, rows, cols, largest);
    Matrix matrix(rows, cols);
    std::ranges::copy(values, matrix.values().begin());
    return matrix;
  }

  PixelRange range() {
    const auto value = [this](std::string_view what) { return number(what, -DBL_MAX, DBL_MAX); };
    const Scale scale{value("black"), value("white")};
    if (!(scale.black < scale.white) || !std::isfinite(scale.white - scale.black)) fail("white is not above black");
    return {scale, value("the typical peak"), flag()};
  }

  TrainedStack stack(Shape image, size_t classes) {
    TrainedStack stack{.contrast_epsilon = number("the contrast's ε", 0, DBL_MAX)};
    Shape map = image;
    size_t features = 0;
    for (size_t left = count("the number of layers", 1, kMostStoredLayers); left > 0; --left) {
      const TrainedLayer& added = stack.layers.emplace_back(layer(map, stack.layers.empty()));
      map = lay_out(map, {&added.options, 1}).front().output;
      if (added.readout) features += added.readout->regions.count() * map.channels;
      if (features > UINT32_MAX) fail("the SVM has {} inputs, but may have at most {}", features, UINT32_MAX);
    }
    if (!stack.layers.back().readout) fail("the SVM does not see the top layer");
    if (flag()) {
      const size_t dimension = lay_out(image, stack.layer_options()).front().dimension;
      std::vector<float> mean = floats("the patches' means", dimension);
      stack.whitening = Whitening{std::move(mean), matrix("the whitening's factors", dimension, dimension)};
    }
    Scaling& scaling = stack.classifier.scaling;
    scaling.power = number("the power", 1e-3, 1e3);
    scaling.inverse_maxima = floats("the features' scales", features, 1, FLT_MAX);
    if (std::ranges::min(scaling.inverse_maxima) < 0) fail("a feature's scale is negative");
    size_t inputs = features + 1;
    if (format_ >= 3 && flag()) {
      const double gamma = number("the kernel's γ", 0, 1e6);
      inputs = items("the number of centres", 1);
      stack.classifier.kernel =
          std::make_shared<const Kernel>(Kernel{gamma, {features, array<int16_t>("the centres", inputs, features)}});
    }
    stack.classifier.weights = matrix("the weights", inputs, classes, FLT_MAX);
    stack.classifier.scores_log_odds = format_ >= 3 && flag();
    if (format_ >= 3) stack.shift = count("the shift", 0, std::min(image.height, image.width) - 1);
    return stack;
  }

  TrainedLayer layer(Shape below, bool is_first) {
    const size_t side = std::min(below.height, below.width);
    Wiring options;
    options.input_keep = number("a layer's input_keep", 0, 1);
    options.input_pool = count("a layer's input_pool", 1, is_first ? 1 : side);
    options.input_pooling = pooling();
    if (format_ >= 3)
      options.input_overlap = count("a layer's input_overlap", 0, is_first ? 0 : side - options.input_pool);
    const Shape input = options.pooled(below);
    options.patch = count("a layer's patch", 1, std::min(input.height, input.width));
    options.stride = count("a layer's stride", 1, kMostImageSide);
    options.split_input = flag();
    options.split_code = flag();
    options.features = count("a layer's number of features", options.split_code ? 2 : 1, kMostFeatures);
    if (options.split_code && options.features % 2 != 0) fail("a split code has {} features", options.features);
    const LayerSizes sizes = lay_out(below, {&options, 1}).front();

    const size_t size = options.features / (options.split_code ? 2 : 1);
    TrainedLayer layer{options, atoms(size, sizes.dimension * (options.split_input ? 2 : 1))};
    const bool has_gains = !ByteReader(bytes_.rest()).get_text().empty();
    layer.gains = floats("the gains", has_gains ? size : 0);
    if (flag()) layer.readout = readout(layer, sizes.output);
    return layer;
  }

  Vectors atoms(size_t size, size_t dimension) {
    count("a layer's number of atoms", size, size);
    count("the length of its atoms", dimension, dimension);
    if (dimension > UINT32_MAX) fail("atoms have {} values, but may have at most {}", dimension, UINT32_MAX);
    Vectors atoms = flag() ? Vectors(sparse_atoms(size, dimension)) : Vectors(matrix("the atoms", size, dimension));
    for (size_t atom = 0; atom < size; ++atom) {
      const double norm = length(atoms.values(atom));
      if (norm > 0 && norm < kShortestAtom) fail("atom {} has a length of only {:g}", atom, norm);
    }
    return atoms;
  }

  SparseMatrix sparse_atoms(size_t size, size_t dimension) {
    const auto starts = array<uint64_t>("the atoms' starts", size + 1);
    if (starts.front() != 0 || !std::ranges::is_sorted(starts)) fail("the atoms' starts do not rise from 0");
    SparseMatrix atoms{.cols = dimension, .starts = {starts.begin(), starts.end()}};
    atoms.indices = array<uint32_t>("the atoms' indices", starts.back());
    atoms.values = floats("the atoms", starts.back());
    for (size_t atom = 0; atom < size; ++atom) {
      const auto indices = atoms.row(atom).indices;
      if (std::ranges::adjacent_find(indices, std::greater_equal()) != indices.end() ||
          (!indices.empty() && indices.back() >= dimension)) {
        fail("the indices of atom {} do not rise, or reach its length of {}", atom, dimension);
      }
    }
    return atoms;
  }

  Value value() {
    const size_t type = count("the type of an option", 0, std::variant_size_v<Value> - 1);
    if (type == 0) return flag();
    if (type == 1) return bytes_.get<int64_t>();
    if (type == 2) return bytes_.get<double>();
    if (type == 3) return std::string(bytes_.get_text());
    return bytes_.get_vector<double>();
  }

  Settings encoder_options() {
    Settings options;
    if (format_ >= 3) {
      for (size_t left = items("the number of options", 0); left > 0; --left) {
        const std::string key = name("an option");
        options.set(key, value());
      }
      return options;
    }
    if (flag()) options.set("sparsity", bytes_.get<int64_t>());
    if (flag()) options.set("penalty", bytes_.get<double>());
    options.set("exact", flag());
    if (flag()) options.set("smoothing", bytes_.get<double>());
    if (flag()) options.set("solver_tolerance", bytes_.get<double>());
    if (flag()) options.set("solver_iterations", bytes_.get<int64_t>());
    return options;
  }

  Readout readout(const TrainedLayer& layer, Shape map) {
    const std::string encoder = name("an encoder");
    if (std::ranges::count(method_names(EncoderMethod::kFamily), encoder) == 0)
      refuse("its encoder is \"{}\", which this nomp lacks: use the one that trained it, or a newer", encoder);
    Readout readout{.encoder = choose_encoder(encoder_options().set("encoder", encoder))};
    readout.encoder->require_size(layer.atoms.rows());
    if (!readout.encoder->is_nonnegative() && !layer.options.split_code)
      fail("the codes of {} have signs, but their layer does not split them", encoder);
    readout.regions.grids.resize(count("the number of grids", 1, kMostGrids));
    for (size_t& grid : readout.regions.grids) grid = count("a grid", 1, std::min(map.height, map.width));
    readout.pooling = pooling();
    if (format_ >= 3 && flag()) readout.regions.blur = number("a blur", Regions::kLeastBlur, Regions::kMostBlur);
    return readout;
  }

  uint32_t format_;
  ByteReader bytes_;
};

}  // namespace

TrainedModel parse_model(std::string_view bytes, std::string_view name, size_t least_classes) {
  const ModelContents contents = unseal_model(bytes, name);
  try {
    return ModelReader(contents).read(least_classes);
  } catch (const Error& error) {
    refuse("{} is not a usable model: {}", name, error.what());
  }
}

TrainedModel read_model(const fs::path& path) {
  if (std::error_code absent; fs::is_directory(path, absent))
    refuse("{} is a folder, not a model: the model comes first, then the pictures", path.string());
  return parse_model(MappedFile(path).bytes(), path.string());
}

}  // namespace nomp::detail
