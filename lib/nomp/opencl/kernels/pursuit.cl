// The twin of Pursuer and AtomSearch. One group takes one signal through all its rounds.
//
// As on the CPU, a screen scores all atoms in 16 bits, and those within its worst error of the best are scored again in
// the arithmetic that decides. Wherever the CPU might go on in double precision, the signal is handed back to it.

enum { GOING, DONE, HANDED_BACK };

// A rough product's 16 bits as the mantissa of a float from 1 to 2, which is cheaper than converting them. The product
// is ROUGH_UNIT x (that float - 1.5).
#define ROUGH_UNIT (65536.0f / 32000)
float8 widen(uint4 words) {
  const float4 even = as_float4((words << 7 & 0x7FFF80u) | 0x3F800000u),
               odd = as_float4((words >> 9 & 0x7FFF80u) | 0x3F800000u);
  return (float8)(even.x, odd.x, even.y, odd.y, even.z, odd.z, even.w, odd.w);
}

// What all signals of a launch share. `stride` is that of anything with a value for each atom.
typedef struct {
  int rule, atoms, stride, dimension, signal_stride, has_sparse_atoms;
  // It stops after `rounds`, and has room for `capacity` atoms. An exact pursuit that is `cut_short` by the dimension
  // may have room left in its span.
  int rounds, capacity, cut_short;
  // Bounds on the error of a deciding product of unit vectors, and on its distance from the screen's float.
  float product_error, screen_error;
} Problem;

// A group's memory of its signal, besides the fit.
typedef struct {
  int state;
  int taken[MOST_ROUNDS];
  // The screen's score is offset + ROUGH_UNIT x the signal's row + the sum of weights x the taken atoms' rows.
  float weights[MOST_ROUNDS], offset, error;
  // The sum of the sizes of the code and the unit signal, and the score that rounding alone could give.
  double mass, noise;
  bool is_nearly_explained;

  // The bits of the screen's highest score. A positive float and its bits have the same order.
  int top;
  int ended_in_noise;
  // Each work-item's best atom, if it has one.
  int finalists, finalist_atoms[PURSUIT_GROUP];
  float finalist_products[PURSUIT_GROUP];
  double finalist_scores[PURSUIT_GROUP];
} Search;

// The rough scores of a chunk of eight atoms. Those that are `excluded` get the lowest.
float8 screen_chunk(local const Search* search, int size, bool absolute, global const uint4* with_signal,
                    global const uint4* restrict gram, int chunks, int chunk, uchar excluded) {
  float8 scores = fma((float8)ROUGH_UNIT, widen(with_signal[chunk]), (float8)search->offset);
#pragma unroll 4
  for (int j = 0; j < size; ++j)
    scores = fma((float8)search->weights[j], widen(gram[(size_t)search->taken[j] * chunks + chunk]), scores);
  if (absolute) scores = fabs(scores);
  if (excluded) scores = select(scores, (float8)-FLT_MAX, (excluded & (int8)(1, 2, 4, 8, 16, 32, 64, 128)) != 0);
  return scores;
}

float largest_of(float8 values) {
  const float4 four = fmax(values.lo, values.hi);
  return fmax(fmax(four.x, four.y), fmax(four.z, four.w));
}

// This work-item's part of the residual's squared length. Its rounding differs from the CPU's.
double residual_share(Problem problem, local const Search* search, local const Fit* fit, global const float* signal,
                      double inverse_norm, global const float* atom_rows, global const float* inverse_lengths) {
  double square = 0;
  FOR_SHARE(i, problem.dimension) {
    double value = signal[i] * inverse_norm;
    for (int j = 0; j < fit->size; ++j) {
      const int atom = search->taken[j];
      value -= fit->code[j] * (problem.has_sparse_atoms ? inverse_lengths[atom] : 1) *
               atom_rows[(size_t)atom * problem.signal_stride + i];
    }
    square += value * value;
  }
  return square;
}

// One work-item sets up the next round from the code so far, or ends the pursuit. `enough` is the residual to stop at,
// for the unit signal, and `finalist_scores` then hold the shares of the residual.
void begin_round(Problem problem, local Search* search, local const Fit* fit, double enough) {
  double mass = 1, noise = NOISE, weight_sum = ROUGH_UNIT, rest = 1;
  for (int j = 0; j < fit->size; ++j) {
    mass += fabs(fit->code[j]);
    noise += NOISE * fabs(fit->code[j]);
    weight_sum += search->weights[j] = -ROUGH_UNIT * (float)fit->code[j];
    if (j < fit->fitted) rest -= fit->projections[j] * fit->projections[j];
  }
  search->mass = mass, search->noise = noise;
  search->offset = (float)(-1.5 * weight_sum);
  // Half a step of each row, the roundings of the screen's own sum, and the scores that are too near zero to tell.
  search->error = (float)mass * (1.57e-5f + (fit->size + 3) * 2.5e-7f + (float)NOISE) + problem.screen_error;
  search->is_nearly_explained = rest < 4 * problem.product_error * mass * mass;
  search->top = search->finalists = search->ended_in_noise = 0;

  if (search->state == GOING && enough > 0) {
    double square = 0;
    for (int i = 0; i < get_local_size(0); ++i) square += search->finalist_scores[i];
    if (sqrt(square) <= enough + 1e-10 * mass)
      search->state = sqrt(square) < enough - 1e-10 * mass ? DONE : HANDED_BACK;
  }
  if (search->state == GOING && fit->size == problem.capacity)
    search->state = fit->size < problem.rounds || problem.cut_short ? HANDED_BACK : DONE;
}

// One work-item takes the best finalist, of which the lowest atom wins a tie, or ends the pursuit.
void take_best(Problem problem, local Search* search, local Fit* fit, local uchar* excluded) {
  int best = 0;
  for (int i = 1; i < search->finalists; ++i) {
    const double lead = search->finalist_scores[i] - search->finalist_scores[best];
    if (lead > 0 || (lead == 0 && search->finalist_atoms[i] < search->finalist_atoms[best])) best = i;
  }
  if (search->finalists == 0) {
    search->state = search->ended_in_noise || search->is_nearly_explained ? HANDED_BACK : DONE;
  } else if (search->is_nearly_explained &&
             search->finalist_scores[best] <= search->noise + search->mass * problem.product_error) {
    search->state = HANDED_BACK;
  } else {
    const int atom = search->taken[fit->size] = search->finalist_atoms[best];
    excluded[atom / 8] |= 1 << atom % 8;
    fit->with_signal[fit->size] = search->finalist_products[best];
    fit->code[fit->size] = 0;
    fit->members[fit->wanted++] = fit->size++;
    fit->turns = 0;
  }
}

// A row of `codes` has the number of atoms, and then the atoms in ascending order. A signal that is handed back gets a
// slot in the list `returned`, whose first number counts them, and its row starts with -1 - that slot.
//
// `unit_signals` are only for dense atoms. `atom_rows` are the unit atoms if those are dense, and otherwise the atoms
// as they are, if a `residual` needs them.
kernel void pursue(Problem problem, double residual, global const float* restrict signals,
                   global const float* restrict unit_signals, global const double* restrict lengths,
                   global const float* restrict all_correlations, global const float* restrict atom_rows,
                   global const float* restrict inverse_lengths, global const float* restrict exact_gram,
                   global const uint4* restrict rough_gram, global uint4* rough_correlations, global Entry* codes,
                   global int* returned, local double* inverse, local float* products, local uchar* excluded) {
  local Search search;
  local Fit fit;
  const int me = get_local_id(0), chunks = problem.stride / 8;
  const size_t signal = get_group_id(0), signal_start = signal * problem.signal_stride;
  const bool is_signed = problem.rule == SIGNED_PURSUIT, is_exact = problem.rule == EXACT_PURSUIT;
  const double length = lengths[signal], inverse_norm = length > 0 ? 1 / length : 0;
  global const float* correlations = all_correlations + signal * problem.stride;
  global uint4* with_signal = rough_correlations + signal * chunks;

  FOR_SHARE(chunk, chunks) {
    const float8 unit = ((global const float8*)correlations)[chunk] * ((global const float8*)inverse_lengths)[chunk] *
                        (float)inverse_norm;
    const uint8 rough = as_uint8(fma(unit, (float8)32000, (float8)(32768 + 0x1p23f))) & 0xFFFF;
    with_signal[chunk] = rough.even | rough.odd << 16;
    excluded[chunk] = 0xFF00 >> clamp(8 * chunk + 8 - problem.atoms, 0, 8);
  }
  if (me == 0) {
    fit.size = fit.fitted = fit.wanted = 0;
    search.state = length == 0 ? DONE : length < 1 / MOST_SCALE || length > MOST_SCALE ? HANDED_BACK : GOING;
  }
  BARRIER();

  // One plain loop, in which every step ends in a barrier even if it has nothing to do, is what PoCL 3.1 compiles
  // right. A turn adds one member to the fit, and searches for an atom first unless one is waiting to join again.
  do {
    if (residual > 0) {
      search.finalist_scores[me] =
          residual_share(problem, &search, &fit, signals + signal_start, inverse_norm, atom_rows, inverse_lengths);
    }
    BARRIER();
    if (me == 0 && fit.fitted == fit.wanted) begin_round(problem, &search, &fit, residual * inverse_norm);
    BARRIER();
    const bool searches = search.state == GOING && fit.fitted == fit.wanted;

    // Step 1: the screen. Each work-item keeps its best chunk, and the highest score of any other.
    const int size = fit.size;
    float8 best_scores = -FLT_MAX;
    float first = -FLT_MAX, second = -FLT_MAX;
    int best_chunk = 0;
    FOR_SHARE(chunk, searches ? chunks : 0) {
      const float8 scores =
          screen_chunk(&search, size, is_signed, with_signal, rough_gram, chunks, chunk, excluded[chunk]);
      const float largest = largest_of(scores);
      second = fmax(second, fmin(first, largest));
      if (largest > first) first = largest, best_chunk = chunk, best_scores = scores;
    }
    if (first > 0) atomic_max(&search.top, as_int(first));
    BARRIER();

    // Step 2: score the rivals again, by ascending atom.
    const float level = fmax(as_float(search.top) - 2 * search.error, -search.error);
    const int end = first < level ? 0 : second < level ? best_chunk + 1 : chunks;
    double best_score = search.noise;
    float best_product = 0;
    int best = -1;
    for (int chunk = second < level ? best_chunk : me; chunk < end; chunk += get_local_size(0)) {
      const float8 scores = chunk == best_chunk ? best_scores
                                                : screen_chunk(&search, size, is_signed, with_signal, rough_gram,
                                                               chunks, chunk, excluded[chunk]);
      const int8 bits = (scores >= level) & (int8)(128, 64, 32, 16, 8, 4, 2, 1);
      for (int rivals = bits.s0 | bits.s1 | bits.s2 | bits.s3 | bits.s4 | bits.s5 | bits.s6 | bits.s7; rivals != 0;) {
        const int place = clz(rivals) - 24, atom = 8 * chunk + place;
        rivals ^= 128 >> place;
        const float product =
            problem.has_sparse_atoms
                ? (float)(correlations[atom] * inverse_lengths[atom] * inverse_norm)
                : dot_product(unit_signals + signal_start, atom_rows + (size_t)atom * problem.signal_stride,
                              problem.signal_stride);
        double score = product;
#pragma unroll 4
        for (int j = 0; j < size; ++j)
          score -= fit.code[j] * exact_gram[(size_t)search.taken[j] * problem.stride + atom];
        if (is_signed) score = fabs(score);
        if (score > best_score) {
          best_score = score, best_product = product, best = atom;
        } else if (score > -search.noise && (score != 0 || product != 0)) {
          atomic_or(&search.ended_in_noise, 1);
        }
      }
    }
    if (best >= 0) {
      const int slot = atomic_inc(&search.finalists);
      search.finalist_atoms[slot] = best, search.finalist_products[slot] = best_product;
      search.finalist_scores[slot] = best_score;
    }
    BARRIER();
    if (me == 0 && searches) take_best(problem, &search, &fit, excluded);
    BARRIER();

    // Step 3: fit the weights of all atoms taken.
    const bool fits = search.state == GOING;
    FOR_SHARE(j, searches && fits ? size + 1 : 0) {
      products[(is_exact ? ROW(size) : 0) + j] =
          j == size ? 1 : exact_gram[(size_t)search.taken[j] * problem.stride + search.taken[size]];
    }
    BARRIER();
    const double squared_distance = add_member(&fit, inverse, products, is_exact, fits);
    FOR_SHARE(j, fits && !is_exact ? size + 1 : 0)
    fit.code[j] = is_signed ? fit.solution[j] : fmax(fit.solution[j], 0.0);
    if (me == 0 && fits) {
      ++fit.fitted;
      if (squared_distance < ILL_CONDITIONED || (is_exact && !settle_nonnegative(&fit, inverse, products)))
        search.state = HANDED_BACK;
    }
    BARRIER();
  } while (search.state == GOING);

  global Entry* code = codes + signal * (problem.capacity + 1);
  FOR_SHARE(j, search.state == DONE ? fit.size : 0) {
    const int atom = search.taken[j];
    int rank = 0;
    for (int i = 0; i < fit.size; ++i) rank += search.taken[i] < atom;
    code[1 + rank] = (Entry){atom, (float)(fit.code[j] * (1 / inverse_norm) * inverse_lengths[atom])};
  }
  if (me == 0) {
    const int slot = search.state == DONE ? -1 : atomic_inc(returned);
    if (slot >= 0) returned[1 + slot] = signal;
    *code = (Entry){slot >= 0 ? -1 - slot : fit.size, 0};
  }
}
