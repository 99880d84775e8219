// Writes an inspection as data for page.js: JSON, and one array of bytes that the JSON's bitmaps point into.
#include <fmt/core.h>
#include <openssl/evp.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "harness/io/readable_name.h"
#include "harness/page/inspection.h"
#include "nomp/base/buffer.h"
#include "nomp/explain/pixels.h"
#include "nomp/explain/score_parts.h"
#include "nomp/images/resize.h"

namespace nomp::detail {
namespace {

constexpr std::string_view kPageHtml =
#include "page.html.inc"
    ;
constexpr std::string_view kPageStyle =
#include "page.css.inc"
    ;
constexpr std::string_view kPageScript =
#include "page.js.inc"
    ;

// These, with the limits of the selection, bound the size of a page.
constexpr size_t kMostShownSide = 96;
constexpr size_t kMostShownAtoms = 192;
constexpr size_t kMostShownCells = 20000;
constexpr size_t kMostShownScores = 5;
constexpr size_t kMostNameBytes = 200;

int64_t as_integer(size_t number) { return static_cast<int64_t>(number); }

toml::array as_integers(std::span<const size_t> numbers) {
  toml::array array;
  for (const size_t number : numbers) array.push_back(as_integer(number));
  return array;
}

/// The script takes -1 for a picture without a label.
int64_t label_or_none(std::optional<uint32_t> label) { return label ? int64_t{*label} : -1; }

/// A long name keeps its end, which is what tells paths apart.
std::string short_name(std::string_view name) {
  std::string readable = readable_name(name);
  if (readable.size() <= kMostNameBytes) return readable;
  size_t start = readable.size() - kMostNameBytes;
  while ((static_cast<uint8_t>(readable[start]) & 0xC0) == 0x80) ++start;
  return "…" + readable.substr(start);
}

/// One feature of a layer, and the class for which its weights are largest on average over the regions.
struct ShownAtom {
  size_t feature;
  std::optional<uint32_t> favoured{};
  float weight = 0;
};

/// `weights` has a row for each class, or none. The layer's columns start at `first`.
ShownAtom weigh_atom(const TrainedLayer& layer, size_t feature, const Matrix& weights, size_t first) {
  ShownAtom atom{feature};
  const size_t regions = layer.readout ? layer.readout->regions.count() : 0;
  for (uint32_t label = 0; label < weights.rows(); ++label) {
    float mean = 0;
    for (size_t region = 0; region < regions; ++region)
      mean += weights(label, first + (region * layer.wiring.features) + feature) / static_cast<float>(regions);
    if (mean > atom.weight) atom = {feature, label, mean};
  }
  return atom;
}

class PageData {
 public:
  PageData(const TrainedModel& model, const LabelledPictures& pictures, const Inspection& inspection)
      : model_(model), stack_(model.stacks[inspection.stack]), pictures_(pictures), found_(inspection) {}

  toml::table describe(const std::string& model_name) {
    const Shape shape = pictures_.images.shape;
    toml::table all{{"model", short_name(model_name)},
                    {"description", pictures_.description},
                    {"count", as_integer(pictures_.images.count)},
                    {"height", as_integer(shape.height)},
                    {"width", as_integer(shape.width)},
                    {"scorer", stack_.classifier.scorer->name()},
                    {"stack", as_integer(found_.stack + 1)},
                    {"stacks", as_integer(model_.stacks.size())},
                    {"mistakes", as_integers(found_.selection.mistakes)},
                    {"leastSure", as_integers(found_.selection.least_sure)},
                    {"sparsities", as_integers(kRebuiltSparsities)}};
    all.insert("classes", classes());
    all.insert("cells", cells());
    all.insert("pictures", pictures());
    all.insert("layers", layers());
    all.insert("rebuilt", rebuilt());
    return all;
  }

  std::string base64() const {
    std::string text((4 * divide_up(bytes_.size(), 3)) + 1, '\0');
    text.resize(
        EVP_EncodeBlock(reinterpret_cast<uint8_t*>(text.data()), bytes_.data(), static_cast<int>(bytes_.size())));
    return text;
  }

 private:
  /// A bitmap is its first byte's place, its height, its width and its channels.
  toml::array add_bitmap(std::span<const uint8_t> bytes, Shape shape) {
    const size_t start = bytes_.size();
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return as_integers(std::array{start, shape.height, shape.width, shape.channels});
  }

  /// The pixels run from 0 to 255.
  toml::array add_picture(std::span<const float> pixels, Shape shape) {
    const size_t side = std::max({shape.height, shape.width, kMostShownSide});
    const Shape small{divide_up(shape.height * kMostShownSide, side), divide_up(shape.width * kMostShownSide, side),
                      shape.channels};
    std::vector<float> resized(small == shape ? 0 : small.size());
    if (small != shape) {
      resize(pixels, shape, resized, small);
      pixels = resized;
    }
    const std::vector<size_t> bands = shown_bands(shape.channels);
    std::vector<uint8_t> bytes(small.positions() * bands.size());
    for (size_t at = 0, pixel = 0; pixel < pixels.size(); pixel += shape.channels) {
      for (const size_t band : bands)
        bytes[at++] = static_cast<uint8_t>(std::min(255.0F, std::max(0.0F, pixels[pixel + band] + 0.5F)));
    }
    return add_bitmap(bytes, {small.height, small.width, bands.size()});
  }

  toml::array classes() const {
    struct Counts {
      size_t labelled = 0;
      size_t right = 0;
      size_t predicted = 0;
    };
    std::vector<Counts> counts(model_.class_names.size());
    for (const ScoredPicture& one : found_.scored) {
      ++counts[one.predicted].predicted;
      if (one.label) ++counts[*one.label].labelled;
      if (one.label == one.predicted) ++counts[one.predicted].right;
    }
    toml::array all;
    for (size_t label = 0; label < counts.size(); ++label) {
      all.push_back(toml::table{{"name", short_name(model_.class_names[label])},
                                {"labelled", as_integer(counts[label].labelled)},
                                {"right", as_integer(counts[label].right)},
                                {"predicted", as_integer(counts[label].predicted)}});
    }
    return all;
  }

  toml::array cells() const {
    toml::array all;
    for (const ConfusionCell& cell : found_.selection.cells) {
      if (all.size() == kMostShownCells) break;
      all.push_back(toml::array{label_or_none(cell.label), as_integer(cell.predicted), as_integer(cell.count),
                                as_integers(cell.shown)});
    }
    return all;
  }

  /// Zero is 128 in the bitmap, and the largest part by size is 127 away from it.
  toml::table evidence(size_t place) {
    const auto parts = found_.explanation.maps.row(place);
    double in_favour = 0;
    double against = 0;
    float largest = 1e-30F;
    for (const float part : parts) {
      in_favour += std::max(part, 0.0F);
      against += std::min(part, 0.0F);
      largest = std::max(largest, std::abs(part));
    }
    std::vector<float> levels(parts.size());
    std::ranges::transform(parts, levels.begin(), [&](float part) { return 128 + (127 * (part / largest)); });
    return toml::table{
        {"bitmap", add_picture(levels, {pictures_.images.shape.height, pictures_.images.shape.width, 1})},
        {"baseline", found_.explanation.baselines[place]},
        {"inFavour", in_favour},
        {"against", against}};
  }

  toml::array pictures() {
    toml::array all;
    std::vector<float> pixels(pictures_.images.shape.size());
    for (const size_t picture : found_.selection.pictures) {
      const ScoredPicture& outcome = found_.scored[picture];
      const auto scores = found_.scores.row(picture);
      std::vector<size_t> best = first_numbers(scores.size());
      std::ranges::stable_sort(best, std::greater(), [&](size_t label) { return scores[label]; });
      toml::array leading;
      for (size_t rank = 0; rank < best.size(); ++rank) {
        if (rank < kMostShownScores || best[rank] == outcome.label || best[rank] == outcome.predicted)
          leading.push_back(toml::array{as_integer(best[rank]), scores[best[rank]]});
      }
      pictures_.images.read(picture, pixels);
      toml::table one{{"name", short_name(pictures_.names[picture])},
                      {"label", label_or_none(outcome.label)},
                      {"predicted", as_integer(outcome.predicted)},
                      {"lead", outcome.lead},
                      {"scores", std::move(leading)},
                      {"bitmap", add_picture(pixels, pictures_.images.shape)}};
      if (!found_.explanation.baselines.empty()) one.insert("evidence", evidence(all.size()));
      all.push_back(std::move(one));
    }
    return all;
  }

  toml::table describe_atom(size_t layer, const LayerSizes& sizes, const ShownAtom& atom) {
    const auto& [wiring, atoms] = std::tie(stack_.layers[layer].wiring, stack_.layers[layer].atoms);
    const FeatureUse& use = found_.explanation.uses[layer][atom.feature];
    const size_t positions = found_.selection.pictures.size() * sizes.output.positions();
    const bool is_negative = atom.feature >= wiring.atoms();
    toml::array pieces;
    for (const auto& [value, picture, position] : use.strongest) {
      const size_t width = sizes.output.width;
      pieces.push_back(as_integers(std::array{picture, position / width * sizes.step, position % width * sizes.step}));
    }
    toml::table one{{"number", as_integer(atom.feature % wiring.atoms())},
                    {"isNegative", is_negative},
                    {"use", static_cast<double>(use.positions) / static_cast<double>(positions)},
                    {"favoured", label_or_none(atom.favoured)},
                    {"weight", atom.weight},
                    {"pieces", std::move(pieces)}};
    if (layer > 0) return one;
    std::vector<uint8_t> bytes = draw_atom(atoms, atom.feature % wiring.atoms(), wiring, sizes.input.channels);
    if (is_negative) std::ranges::transform(bytes, bytes.begin(), std::bit_not<uint8_t>());
    one.insert("bitmap", add_bitmap(bytes, {wiring.patch, wiring.patch, shown_bands(sizes.input.channels).size()}));
    return one;
  }

  /// Of each layer's features that are used at all, it lists those with the most weight, or else the most used.
  toml::array layers() {
    const Matrix weights = has_score_parts(stack_.classifier) ? weigh_features(stack_.classifier) : Matrix();
    const std::vector<LayerSizes> sizes = lay_out(pictures_.images.shape, stack_.wirings());
    toml::array all;
    for (size_t number = 0, first = 0; number < sizes.size(); ++number) {
      const TrainedLayer& layer = stack_.layers[number];
      const std::vector<FeatureUse>& uses = found_.explanation.uses[number];
      std::vector<ShownAtom> used;
      for (size_t feature = 0; feature < uses.size(); ++feature) {
        if (uses[feature].positions > 0) used.push_back(weigh_atom(layer, feature, weights, first));
      }
      std::ranges::stable_sort(used, std::greater(), [&](const ShownAtom& atom) {
        return std::pair(atom.weight, uses[atom.feature].positions);
      });
      toml::array atoms;
      for (const ShownAtom& atom : std::span(used).first(std::min(used.size(), kMostShownAtoms)))
        atoms.push_back(describe_atom(number, sizes[number], atom));
      all.push_back(toml::table{{"features", as_integer(uses.size())},
                                {"used", as_integer(used.size())},
                                {"isSigned", layer.wiring.split_code},
                                {"isSeen", layer.readout.has_value()},
                                {"field", as_integer(sizes[number].field)},
                                {"atoms", std::move(atoms)}});
      if (layer.readout) first += layer.readout->regions.count() * uses.size();
    }
    return all;
  }

  toml::array rebuilt() {
    toml::array all;
    for (size_t i = 0; i < found_.originals.size(); ++i) {
      toml::array bitmaps;
      for (const Maps& images : found_.rebuilt) bitmaps.push_back(add_picture(images.values.row(i), images.shape));
      all.push_back(toml::table{{"picture", as_integer(found_.originals[i])}, {"bitmaps", std::move(bitmaps)}});
    }
    return all;
  }

  const TrainedModel& model_;
  const TrainedStack& stack_;
  const LabelledPictures& pictures_;
  const Inspection& found_;
  std::vector<uint8_t> bytes_;
};

/// No "<" is left, so that no name can end the element that holds the JSON.
std::string json_for_html(const toml::table& table) {
  std::ostringstream stream;
  stream << toml::json_formatter(
      table, toml::format_flags::allow_unicode_strings | toml::format_flags::quote_infinities_and_nans);
  std::string json;
  for (const char letter : std::move(stream).str()) letter == '<' ? json += "\\u003c" : json += letter;
  return json;
}

}  // namespace

std::string inspection_page(const TrainedModel& model, const std::string& model_name, const LabelledPictures& pictures,
                            const Inspection& inspection) {
  PageData data(model, pictures, inspection);
  const std::string json = json_for_html(data.describe(model_name));
  return fmt::format(fmt::runtime(kPageHtml), fmt::arg("style", kPageStyle), fmt::arg("script", kPageScript),
                     fmt::arg("json", json), fmt::arg("bytes", data.base64()));
}

}  // namespace nomp::detail
