// Traits, concepts and a small tuple, without any header.

namespace meta {
inline namespace v1 {
using size_t = decltype(sizeof 0);

template <class T, T V> struct constant {
  static constexpr T value = V;
  typedef constant type;
  constexpr operator T() const noexcept { return V; }
};
template <bool B> using flag = constant<bool, B>;

template <class, class> struct same : flag<false> {};
template <class T> struct same<T, T> : flag<true> {};
template <class A, class B> inline constexpr bool same_v = same<A, B>::value;

template <bool, class = void> struct enable {};
template <class T> struct enable<true, T> { using type = T; };

template <class> struct arity;
template <class R, class... A> struct arity<R(A...)> : constant<size_t, sizeof...(A)> {};
template <class R, class C, class... A> struct arity<R (C::*)(A...) const &> : arity<R(C, A...)> {};

template <template <class...> class F, class... T> using apply = typename F<T...>::type;
template <class T> T &&declval() noexcept;
} // namespace v1

template <class T>
concept Addable = requires(T a, const T &b) {
  a + b;
  { a += b } noexcept;
  requires sizeof(T) > 0;
};
} // namespace meta

namespace lib::detail {
using namespace meta;
using meta::declval;

template <class... T> struct Tuple {};
template <class H, class... T> struct Tuple<H, T...> : private Tuple<T...> {
  constexpr explicit(sizeof...(T) == 0) Tuple(H h, T... t) : Tuple<T...>(t...), head{h} {}
  template <size_t I> constexpr decltype(auto) at() const;
  friend bool operator==(const Tuple &a, const Tuple &b) { return a.head == b.head; }
  [[no_unique_address]] H head;
};
template <class... T> Tuple(T...) -> Tuple<T...>;

template <class H, class... T> template <size_t I> constexpr decltype(auto) Tuple<H, T...>::at() const {
  if constexpr (I == 0)
    return (head);
  else
    return Tuple<T...>::template at<I - 1>();
}

template <class T, typename enable<!same<T, void>::value, int>::type = 0>
auto twice(T x) -> decltype(declval<T>() + x) { return x + x; }

template <Addable... T> requires(sizeof...(T) > 0) && same_v<int, int>
constexpr auto sum(T... x) { return (x + ... + 0); }

template <class T> struct Box { T item; static int count; };
template <class T> int Box<T>::count = 0;
template <class T> Box<T> operator-(const Box<T> &box) { return {-box.item}; }
extern template struct Box<long>;
template struct Box<char>;
} // namespace lib::detail

namespace ld = lib::detail;
static_assert(meta::arity<int(char, long)>::value == 2, "two parameters");
static_assert(meta::same_v<meta::apply<meta::same, int, int>, meta::constant<bool, (2 > 1)>>);

int main() {
  [[maybe_unused]] int spare = 0;
  ld::Tuple pair{1, 2.5};
  ld::Box<ld::Box<int>> nested{.item = {3}};
  auto scale = [factor = 2, &pair]<class T>(T x) mutable noexcept -> T { return x * factor + pair.at<0>(); };
  return scale(ld::sum(1, 2)) + ld::twice<int>((-nested.item).item >> 1);
}
