// The twins of LeastSquares and NonnegativeLeastSquares, for one signal in a group's local memory.

// Where a row of a lower triangle starts.
#define ROW(i) ((i) * ((i) + 1) / 2)

typedef struct {
  // For each atom taken: its weight, and its product with the signal.
  double code[MOST_ROUNDS];
  float with_signal[MOST_ROUNDS];
  int size;

  // The atoms that are not held at zero, as places in that list. The first `fitted` are in the least-squares fit, and
  // those up to `wanted` are about to join it.
  int members[MOST_ROUNDS];
  int fitted, wanted;
  int turns;
  double solution[MOST_ROUNDS], projections[MOST_ROUNDS], along[MOST_ROUNDS];
} Fit;

// The nonnegative fit keeps the products of all pairs of taken atoms. The plain one needs only those of the last.
float product_of(local const float* products, bool all_pairs, int i, int j) {
  return products[(all_pairs ? ROW(max(i, j)) : 0) + min(i, j)];
}

// Adds the next member to the fit, unless the group is to do nothing. The whole group calls it, and it ends in a
// barrier. Returns the squared distance of that atom from the span of the others.
double add_member(local Fit* fit, local double* inverse, local const float* products, bool all_pairs, bool active) {
  const int count = active ? fit->fitted : 0, member = active ? fit->members[count] : 0;
  FOR_SHARE(i, count) {
    double sum = 0;
    for (int j = 0; j <= i; ++j) sum += inverse[ROW(i) + j] * product_of(products, all_pairs, member, fit->members[j]);
    fit->along[i] = sum;
  }
  BARRIER();
  double squared_distance = 1;
  if (active && get_local_id(0) <= count) {
    double projection = fit->with_signal[member];
    for (int i = 0; i < count; ++i) {
      squared_distance -= fit->along[i] * fit->along[i];
      projection -= fit->along[i] * fit->projections[i];
    }
    const double scale = 1 / sqrt(squared_distance);
    FOR_SHARE(j, count + 1) {
      double added = j == count;
      for (int i = j; i < count; ++i) added -= fit->along[i] * inverse[ROW(i) + j];
      added *= scale;
      inverse[ROW(count) + j] = added;
      fit->solution[j] = (j < count ? fit->solution[j] : 0) + projection * scale * added;
    }
    if (get_local_id(0) == 0) fit->projections[count] = projection * scale;
  }
  BARRIER();
  return squared_distance;
}

// Moves the weights towards the fit, and returns the member that reaches zero first, or `wanted` if none does.
int step_towards_fit(local Fit* fit) {
  double step = 1;
  int blocking = fit->wanted;
  for (int i = 0; i < fit->wanted; ++i) {
    if (fit->solution[i] > 0) continue;
    const double now = fit->code[fit->members[i]];
    const double reach = now > 0 ? now / (now - fit->solution[i]) : 0;
    if (reach <= step) step = reach, blocking = i;
  }
  for (int i = 0; i < fit->wanted; ++i)
    fit->code[fit->members[i]] += step * (fit->solution[i] - fit->code[fit->members[i]]);
  return blocking;
}

// The members after it leave the fit too, and have to join it again.
void drop_member(local Fit* fit, local const double* inverse, int member) {
  fit->code[fit->members[member]] = 0;
  --fit->wanted;
  for (int i = member; i < fit->wanted; ++i) fit->members[i] = fit->members[i + 1];
  for (int last = fit->fitted - 1; last >= member; --last) {
    for (int j = 0; j < last; ++j) fit->solution[j] -= fit->projections[last] * inverse[ROW(last) + j];
  }
  fit->fitted = member;
}

// The atom held at zero that correlates most with the residual, or -1.
int most_violated(local const Fit* fit, local const float* products) {
  int worst = -1;
  double largest = NO_CORRELATION;
  for (int atom = 0; atom < fit->size; ++atom) {
    if (fit->code[atom] != 0) continue;
    double correlation = fit->with_signal[atom];
    for (int i = 0; i < fit->wanted; ++i)
      correlation -= product_of(products, true, atom, fit->members[i]) * fit->code[fit->members[i]];
    if (correlation > largest) largest = correlation, worst = atom;
  }
  return worst;
}

// One work-item goes on with Lawson and Hanson's method, until the weights are optimal or another member has to join
// the fit. Returns false if the method does not end.
bool settle_nonnegative(local Fit* fit, local const double* inverse, local const float* products) {
  while (fit->fitted == fit->wanted) {
    const int blocking = step_towards_fit(fit);
    if (blocking < fit->wanted) {
      drop_member(fit, inverse, blocking);
      continue;
    }
    const int atom = most_violated(fit, products);
    if (atom < 0) break;
    if (++fit->turns == 3 * fit->size || fit->wanted == fit->size) return false;
    fit->members[fit->wanted++] = atom;
  }
  return true;
}
