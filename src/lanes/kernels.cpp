#include "lanes/kernels.h"

#include <algorithm>
#include <limits>
#include <type_traits>

#include "model/expression.h"

#ifdef __x86_64__
#include <immintrin.h>
#define TEST65_AVX2 [[gnu::target("avx2")]]
#define TEST65_AVX512 [[gnu::target("avx2,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi")]]
#else
#define TEST65_AVX2
#define TEST65_AVX512
#endif

namespace test65::lanes {
namespace {

using Byte = std::uint8_t;
using Kernel = decltype(Step::kernel);

constexpr Byte bit(bool is_set) { return is_set ? 0xFF : 0; }
constexpr bool is_set(Byte value) { return static_cast<std::int8_t>(value) < 0; }

/// `~` would make the compiler widen the lanes.
template <typename T>
constexpr T inverted(T value) {
  return value ^ std::numeric_limits<T>::max();
}
constexpr Byte majority(Byte a, Byte b, Byte c) { return ((a ^ b) & (c ^ b)) ^ b; }

/// What a lane's function is given besides its arguments.
struct Extras {
  std::uint64_t number;
  const Byte* table;
};

/// A plain loop, which the compiler vectorises for each instruction set that it is inlined into.
template <typename Result, typename A, typename B, typename C, typename Function>
struct EachLane {
  [[gnu::always_inline]] static void run_chunk(Result* __restrict result, const A* __restrict a, const B* __restrict b,
                                               const C* __restrict c, Extras extras) {
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) {
      if constexpr (std::is_invocable_v<Function, A, Extras>) {
        result[lane] = static_cast<Result>(Function()(a[lane], extras));
      } else if constexpr (std::is_invocable_v<Function, A, B>) {
        result[lane] = static_cast<Result>(Function()(a[lane], b[lane]));
      } else if constexpr (std::is_invocable_v<Function, A, B, C>) {
        result[lane] = static_cast<Result>(Function()(a[lane], b[lane], c[lane]));
      } else {
        result[lane] = static_cast<Result>(Function()(a[lane], b[lane], extras));
      }
    }
  }

  [[gnu::always_inline]] static void run(const Step& step, std::size_t chunks) {
    auto [a, b, c] = step.arguments;
    const Extras extras{step.number, step.table};
#pragma GCC unroll 2
    for (auto* result = static_cast<Result*>(step.result); chunks > 0; --chunks, result += chunk_lanes) {
      run_chunk(result, reinterpret_cast<const A*>(a.lanes), reinterpret_cast<const B*>(b.lanes),
                reinterpret_cast<const C*>(c.lanes), extras);
      a.lanes += a.stride;
      b.lanes += b.stride;
      c.lanes += c.stride;
    }
  }
};

/// None of the arguments has a stride of zero.
template <typename T>
struct Summarise {
  [[gnu::always_inline]] static void run(const Step& step, std::size_t chunks) {
    const auto* cycles = reinterpret_cast<const T*>(step.arguments[0].lanes);
    const Byte* counted = step.arguments[1].lanes;
    const Byte* left_over = step.arguments[2].lanes;
    std::conditional_t<sizeof(T) <= 2, std::uint32_t, std::uint64_t> total = 0;
    std::uint16_t count = 0;
    T least = std::numeric_limits<T>::max();
    T most = 0;
    Byte any_left_over = 0;
    for (std::size_t lane = 0; lane < chunks * chunk_lanes; ++lane) {
      const auto mask = static_cast<T>(T() - static_cast<T>(counted[lane] >> 7));
      const T if_counted = cycles[lane] & mask;
      const auto or_greatest = static_cast<T>(cycles[lane] | inverted(mask));
      total += if_counted;
      count += counted[lane] >> 7;
      most = if_counted > most ? if_counted : most;
      least = or_greatest < least ? or_greatest : least;
      any_left_over |= left_over[lane];
    }
    *static_cast<Summary*>(step.result) = {count, least, most, total, is_set(any_left_over)};
  }
};

template <typename Loop>
void run_portably(const Step& step, std::size_t chunks) {
  Loop::run(step, chunks);
}
template <typename Loop>
TEST65_AVX2 void run_with_avx2(const Step& step, std::size_t chunks) {
  Loop::run(step, chunks);
}
template <typename Loop>
TEST65_AVX512 void run_with_avx512(const Step& step, std::size_t chunks) {
  Loop::run(step, chunks);
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics): no compiler turns a look-up into shuffles.
TEST65_AVX512 void look_up_with_avx512(const Step& step, std::size_t chunks) {
  const __m512i first = _mm512_loadu_si512(step.table);
  const __m512i second = _mm512_loadu_si512(step.table + 64);
  const __m512i third = _mm512_loadu_si512(step.table + 128);
  const __m512i fourth = _mm512_loadu_si512(step.table + 192);
  auto [indexes, stride] = step.arguments[0];
  for (auto* result = static_cast<Byte*>(step.result); chunks > 0; --chunks, result += chunk_lanes, indexes += stride) {
    const __m512i index = _mm512_loadu_si512(indexes);
    _mm512_storeu_si512(
        result, _mm512_mask_blend_epi8(_mm512_movepi8_mask(index), _mm512_permutex2var_epi8(first, index, second),
                                       _mm512_permutex2var_epi8(third, index, fourth)));
  }
}

/// A shuffle gives zero where the index has its top bit set, so each row of 16 bytes answers only for its own lanes.
TEST65_AVX2 void look_up_with_avx2(const Step& step, std::size_t chunks) {
  const auto [indexes, stride] = step.arguments[0];
  const auto* rows = reinterpret_cast<const __m128i*>(step.table);
  for (std::size_t half = 0; half < 2 * chunks; ++half) {
    __m256i index = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(indexes + half / 2 * stride) + half % 2);
    __m256i found = _mm256_setzero_si256();
    for (int row = 0; row < 16; ++row, index = _mm256_sub_epi8(index, _mm256_set1_epi8(16))) {
      const __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128(rows + row));
      found = _mm256_or_si256(found, _mm256_shuffle_epi8(bytes, _mm256_adds_epu8(index, _mm256_set1_epi8(0x70))));
    }
    _mm256_storeu_si256(static_cast<__m256i*>(step.result) + half, found);
  }
}
// NOLINTEND(portability-simd-intrinsics)
#endif

class Kernels {
 public:
  explicit Kernels(InstructionSet set) : set_(set) {}

  template <typename T>
  Kernel of_size(Op op, std::size_t result_size) const {
    // Narrower types would be multiplied as signed.
    using Product = std::common_type_t<T, unsigned>;
    using Real = std::conditional_t<sizeof(T) <= 2, float, double>;
    using Double = std::conditional_t<sizeof(T) == 1, std::uint16_t,
                                      std::conditional_t<sizeof(T) == 2, std::uint32_t, std::uint64_t>>;
    switch (op) {
      case Op::add: return each<T>([](T a, T b) { return a + b; });
      case Op::subtract: return each<T>([](T a, T b) { return a - b; });
      case Op::multiply: return each<T>([](T a, T b) { return Product{a} * b; });
      case Op::divide: return each<T>([](T a, T b) { return static_cast<Real>(a) / static_cast<Real>(b > 1 ? b : 1); });
      case Op::bit_and: return each<T>([](T a, T b) { return a & b; });
      case Op::bit_or: return each<T>([](T a, T b) { return a | b; });
      case Op::bit_xor: return each<T>([](T a, T b) { return a ^ b; });
      case Op::and_not: return each<T>([](T a, T b) { return a & inverted(b); });
      case Op::shift_right: return each<T>([](T a, Extras extras) { return shifted(a, extras); });
      case Op::select: return each<T>([](T yes, T no, Byte which) { return is_set(which) ? yes : no; });
      case Op::add_if: return each<T>([](T a, T b, Byte adds) { return a + (is_set(adds) ? b : T()); });
      case Op::equal: return each<T, Byte>([](T a, T b) { return bit(a == b); });
      case Op::at_least: return each<T, Byte>([](T a, T b) { return bit(a >= b); });
      case Op::join: return each<T, Double>([](T low, T high) { return low | Double{high} << 4 * sizeof(Double); });
      case Op::convert:
        return with_size(result_size, [&]<typename To>(To) {
          if constexpr (sizeof(To) < sizeof(T))
            return each<T, To>([](T a, Extras extras) { return shifted(a, extras); });
          return each<T, To>([](T a, Extras) { return a; });
        });
      case Op::convert_signed:
        return with_size(result_size, [&]<typename To>(To) {
          return each<T, To>([](T a, Extras) {
            constexpr auto sign = static_cast<To>(std::uint64_t{1} << (8 * sizeof(T) - 1));
            return (static_cast<To>(a) ^ sign) - sign;
          });
        });
      default: return loop<Summarise<T>>();
    }
  }

  Kernel of_bytes(Op op) const {
    switch (op) {
      case Op::any_of:
        return each<Byte>([](Byte a, Extras extras) { return bit((a & static_cast<Byte>(extras.number)) != 0); });
      case Op::sum: return each<Byte>([](Byte a, Byte b, Byte carry) { return a + b - bit(is_set(carry)); });
      case Op::difference: return each<Byte>([](Byte a, Byte b, Byte carry) { return a - b + bit(!is_set(carry)); });
      case Op::carry_of: return each<Byte>([](Byte a, Byte b, Byte sum) { return majority(a, b, inverted(sum)); });
      case Op::no_borrow_of:
        return each<Byte>([](Byte a, Byte b, Byte rest) { return majority(a, inverted(b), inverted(rest)); });
      case Op::rotate_left: return each<Byte>([](Byte a, Byte carry) { return a + a - bit(is_set(carry)); });
      case Op::rotate_right: return each<Byte>([](Byte a, Byte carry) { return a >> 1 | (carry & set_bit); });
      case Op::shift_pair: return each<Byte>([](Byte a, Byte above) { return a >> 1 | above << 7; });
      case Op::gather:
        return each<std::uint16_t, Byte>([](std::uint16_t at, Extras extras) { return extras.table[at]; });
      default: return look_up();
    }
  }

  static Kernel of_operator(Op op) {
    using Number = std::int64_t;
    const Kernels portable(InstructionSet::portable);
    if (op == Op::refuses) {
      return portable.each<Number, Byte>([](Number a, Number b, Extras extras) { return bit(!apply(a, b, extras)); });
    }
    return portable.each<Number>([](Number a, Number b, Extras extras) { return apply(a, b, extras).value_or(0); });
  }

 private:
  /// The mask lets the compiler keep to the type's own width.
  template <typename T>
  [[gnu::always_inline]] static T shifted(T value, Extras extras) {
    return static_cast<T>(value >> (static_cast<unsigned>(extras.number) & (8 * sizeof(T) - 1)));
  }

  static std::optional<std::int64_t> apply(std::int64_t left, std::int64_t right, Extras extras) {
    return model::apply(static_cast<model::Operator>(extras.number), left, right);
  }

  template <typename Loop>
  Kernel loop() const {
    return set_ == InstructionSet::avx512 ? run_with_avx512<Loop>
           : set_ == InstructionSet::avx2 ? run_with_avx2<Loop>
                                          : run_portably<Loop>;
  }

  template <typename T, typename Result = T, typename Function>
  Kernel each(Function /*function*/) const {
    return loop<EachLane<Result, T, T, Byte, Function>>();
  }

  Kernel look_up() const {
#ifdef __x86_64__
    if (set_ == InstructionSet::avx512) return look_up_with_avx512;
    if (set_ == InstructionSet::avx2) return look_up_with_avx2;
#endif
    return each<Byte>([](Byte at, Extras extras) { return extras.table[at]; });
  }

  InstructionSet set_;
};

}  // namespace

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets = {InstructionSet::portable};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512vbmi")) {
    sets.push_back(InstructionSet::avx512);
  }
#endif
  return sets;
}

Kernel kernel_for(InstructionSet set, Op op, std::size_t size, std::size_t result_size) {
  const Kernels kernels(set);
  if (op >= Op::any_of && op <= Op::gather) return kernels.of_bytes(op);
  if (op == Op::apply || op == Op::refuses) return Kernels::of_operator(op);
  return with_size(size, [&]<typename T>(T) { return kernels.of_size<T>(op, result_size); });
}

}  // namespace test65::lanes
