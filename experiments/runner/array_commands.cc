#include <algorithm>
#include <functional>
#include <numeric>

#include "commands.h"
#include "nomp/base/check.h"
#include "nomp/base/npy.h"
#include "nomp/base/npz.h"
#include "nomp/base/progress.h"
#include "nomp/base/text.h"
#include "nomp/coding/encoder.h"
#include "nomp/dictionary/learner.h"

namespace nomp::detail {
namespace {

/// Signals and their dense codes pass through in blocks of about this many values, so a file may exceed the memory.
constexpr size_t kBlockValues = size_t{32} << 20;

void require_output(const fs::path& out, const std::vector<std::string>& endings,
                    const std::vector<std::string>& inputs) {
  if (std::ranges::count(endings, to_lower(out.extension().string())) == 0)
    refuse("--out is {}, but must end in {}", out.string(), join(endings, " or "));
  for (const std::string& input : inputs) {
    if (std::error_code absent; fs::equivalent(out, input, absent))
      refuse("--out is {}, which would overwrite an input", out.string());
  }
}

void for_each_block(const NpyReader& file, size_t block, const std::function<void(size_t, const Matrix&)>& visit) {
  for (size_t first = 0; first < file.rows(); first += block)
    visit(first, file.read_rows(first, std::min(block, file.rows() - first)));
}

}  // namespace

Exit encode(const EncodeArguments& arguments) {
  require_output(arguments.out, {".npy", ".npz"}, {arguments.dictionary, arguments.signals});
  Matrix atoms = read_npy(arguments.dictionary);
  require_atoms(atoms, arguments.dictionary);
  const NpyReader file(arguments.signals);
  require_same_dimension(atoms.rows(), atoms.cols(), file.rows(), file.cols() * (arguments.split ? 2 : 1));
  const Dictionary dictionary{Vectors(std::move(atoms))};
  const size_t block = std::max(Batch::kSize, kBlockValues / (dictionary.size() + dictionary.dimension()));
  const auto encoder = make_encoder(dictionary, arguments.options);
  for_each_block(file, block,
                 [&](size_t first, const Matrix& signals) { require_finite(signals, arguments.signals, first); });

  std::optional<CsrWriter> sparse;
  std::optional<NpyWriter> dense;
  if (to_lower(arguments.out).ends_with(".npz")) {
    sparse.emplace(arguments.out, dictionary.size());
  } else {
    dense.emplace(arguments.out, file.rows(), dictionary.size());
  }
  ConsoleProgress progress;
  double residuals = 0;
  double nonzeros = 0;
  const double count = std::max(1.0, static_cast<double>(file.rows()));
  for_each_block(file, block, [&](size_t first, const Matrix& given) {
    progress.update("encoding", static_cast<double>(first) / count);
    const Matrix signals = arguments.split ? split_signs(given) : given;
    const SparseMatrix codes = encode_all(dictionary, *encoder, signals);
    require_finite(codes, first);
    for (const double residual : relative_residuals(dictionary.atoms(), signals, codes)) residuals += residual;
    nonzeros += static_cast<double>(codes.values.size());
    sparse ? sparse->append(codes) : dense->append(codes.to_dense());
  });
  sparse ? sparse->commit() : dense->commit();
  progress.finish();
  fmt::print("{} codes over {} atoms: mean relative residual {:.4f}, mean nonzeros {:.2f}\n", file.rows(),
             dictionary.size(), residuals / count, nonzeros / count);
  return Exit::kDone;
}

Exit learn(const LearnArguments& arguments) {
  require_output(arguments.out, {".npy"}, {arguments.signals});
  find_learner(arguments.method);
  Matrix signals = read_npy(arguments.signals);
  require_finite(signals, arguments.signals);
  if (arguments.split) signals = split_signs(signals);
  const bool nonnegative = std::ranges::none_of(signals.values(), [](float value) { return value < 0; });
  NpyWriter out(arguments.out, arguments.atoms, signals.cols());

  ConsoleProgress progress;
  const Learned learned =
      learn(Vectors(std::move(signals)),
            {.method = arguments.method,
             .atoms = arguments.atoms,
             .seed = arguments.seed,
             .rounds = arguments.rounds,
             .nonnegative = nonnegative},
            {.after_round = [&](const Learned& state) {
              progress.say(fmt::format("round {}: objective {:.6g}", state.objective.size(), state.objective.back()));
            }});
  out.append(learned.atoms.dense());
  out.commit();
  fmt::print("{} atoms of {} values\n", learned.atoms.rows(), learned.atoms.cols());
  return Exit::kDone;
}

}  // namespace nomp::detail
