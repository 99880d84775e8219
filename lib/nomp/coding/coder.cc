#include "nomp/coding/encoder.h"
#include "nomp/encode.h"

namespace nomp {

struct Coder::Parts {
  Parts(Matrix atoms, const EncodeOptions& options)
      : dictionary(detail::Vectors(std::move(atoms))), encoder(detail::make_encoder(dictionary, options)) {}

  detail::Dictionary dictionary;
  std::unique_ptr<detail::Encoder> encoder;
};

Coder::Coder(Matrix dictionary, const EncodeOptions& options) {
  detail::require_atoms(dictionary, "the dictionary");
  parts_ = std::make_shared<const Parts>(std::move(dictionary), options);
}

SparseMatrix Coder::encode(const Matrix& signals) const {
  detail::require_same_dimension(parts_->dictionary.size(), parts_->dictionary.dimension(), signals.rows(),
                                 signals.cols());
  detail::require_finite(signals, "the signals");
  SparseMatrix codes = detail::encode_all(parts_->dictionary, *parts_->encoder, signals);
  detail::require_finite(codes);
  return codes;
}

}  // namespace nomp
