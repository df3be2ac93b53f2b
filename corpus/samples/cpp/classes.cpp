// Shapes in a list: classes, statements and GNU extensions.
#pragma GCC diagnostic ignored "-Wunused"

extern "C" {
int printf(const char *__restrict, ...) __attribute__((format(printf, 1, 2)));
typedef struct point { int x, y; } point_t;
typedef int (*compare_t)(const void *, const void *);
}

enum class Colour : unsigned char { red = 1, green = red << 1, blue };
constexpr long double operator""_cm(long double n) { return n / 100; }

class Shape {
public:
  Shape() = default;
  Shape(const Shape &) = delete;
  virtual ~Shape();
  virtual double area() const = 0;
  explicit operator bool() const { return area() > 0; }
  Shape *next = nullptr;

protected:
  enum { limit = 1'000 };
  unsigned visible : 1, : 3;
  union { int tag; char bytes[4]; };
  friend struct List;
};

Shape::~Shape() {}

struct Square final : public virtual Shape {
  using Shape::Shape;
  explicit Square(double side) try : side_(side) {
    if (side > double(limit))
      throw side;
  } catch (...) {
    printf(R"(too "large")" "\n");
  }
  double area() const override { return side_ * side_; }
  double side_{};
};

struct List {
  struct Cursor {
    Shape *at;
    Shape &operator*() const { return *at; }
    Cursor &operator++() { at = at->next; return *this; }
    bool operator!=(Cursor other) const { return at != other.at; }
  };
  Cursor begin() const { return {first}; }
  Cursor end() const { return Cursor{}; }
  List &operator<<(Shape *shape) & { shape->next = first, first = shape; return *this; }
  Shape *first = nullptr;
};

static int (*row(int i))[2] {
  alignas(16) static int table[][2] = {{1, 2}, {3, 4}};
  return &table[i];
}

int main(int argc, char **) {
  List list;
  Square small(argc * 2.0_cm);
  list << &small << new Square(3);
  double (Shape::*measure)() const = &Shape::area, total = 0;
  for (const Shape &shape : list)
    total += (shape.*measure)();
  auto [x, y] = point_t{1, 2};
  if (auto *square = dynamic_cast<Square *>(list.first); square && *square)
    delete square;
  switch (static_cast<int>(Colour::green)) {
  case 1 ... 2:
    x = ({ __typeof__(y) z = y; z ?: 1; });
    [[fallthrough]];
  default:
    break;
  }
  for (int i = 0; i < 2; ++i)
    while (x-- > 0 and not y)
      goto done;
  do
    asm volatile("" : "+r"(x) :: "memory");
  while (false);
done:
  return (int)total + (*row(0))[1] + sizeof(point_t[2]);
}
