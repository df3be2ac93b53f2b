// A parser of settings, such as `size = 8 / 2; name = "x"; list = [1, $size]`, with five planted bugs.
// With -DFIXED=N, bug N is mended, which tells what a finding is.
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef FIXED
#define FIXED 0
#endif

enum { MAX_SETTINGS = 16, MAX_DEPTH = 4, SLOTS = 64 };

struct value {
  long number;
};

struct parser {
  const uint8_t *at, *end;
  struct value slots[SLOTS];
  int used, count, is_broken;
  struct setting {
    uint8_t key;
    struct value *value;
  } settings[MAX_SETTINGS];
};

static int peek(struct parser *p) {
  while (p->at < p->end && *p->at == ' ') p->at++;
  return p->at < p->end ? *p->at : -1;
}

static int take(struct parser *p, int wanted) { return peek(p) == wanted && p->at++; }

static struct value *make(struct parser *p, long number) {
  struct value *value = &p->slots[p->used++ % SLOTS];
  value->number = number;
  return value;
}

static long number(struct parser *p) {
  long sum = 0;
  p->is_broken |= !isdigit(peek(p));
  while (p->at < p->end && isdigit(*p->at)) sum = (sum * 10 + *p->at++ - '0') % 1000000;
  return sum;
}

static long quotient(struct parser *p) {
  long left = number(p);
  while (!p->is_broken && take(p, '/')) {
    long right = number(p);
    // Bug 1: a division by zero.
    if (!p->is_broken && (FIXED != 1 || right != 0)) left /= right;
  }
  return left;
}

static long string(struct parser *p) {
  long sum = 0;
  while (p->at < p->end && *p->at != '"') {
    // Bug 2: a backslash may be the last byte.
    if (*p->at == '\\' && (FIXED != 2 || p->at + 1 < p->end)) p->at++;
    sum += *p->at++;
  }
  p->is_broken |= !take(p, '"');
  return sum;
}

static long list(struct parser *p) {
  long lengths[MAX_DEPTH] = {0};
  for (int depth = 0; depth >= 0 && !p->is_broken;) {
    if (take(p, '[')) {
      // Bug 3: lists may nest too deeply.
      if (FIXED == 3 && depth + 1 == MAX_DEPTH) p->is_broken = 1;
      else lengths[++depth] = 0;
    } else if (take(p, ']')) {
      depth--;
    } else if (!take(p, ',')) {
      lengths[depth] += number(p);
    }
  }
  return lengths[0];
}

static struct value *reference(struct parser *p) {
  int key = peek(p);
  p->is_broken |= !isalpha(key);
  p->at += !p->is_broken;
  for (int i = 0; i < p->count; i++)
    if (p->settings[i].key == key) return p->settings[i].value;
  // Bug 4: an unknown name has no value.
  return FIXED == 4 ? make(p, 0) : NULL;
}

static struct value *value(struct parser *p) {
  if (take(p, '"')) return make(p, string(p));
  if (take(p, '[')) return make(p, list(p));
  if (take(p, '$')) return reference(p);
  // Bug 5: nor has an empty table. It crashes at the same place as bug 4.
  if (take(p, '{')) return (p->is_broken |= !take(p, '}')) || FIXED == 5 ? make(p, 0) : NULL;
  return make(p, quotient(p));
}

static long total(struct parser *p) {
  long sum = 0;
  for (int i = 0; i < p->count; i++) sum += p->settings[i].value->number;
  return sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct parser p = {.at = data, .end = data + size};
  while (!p.is_broken && p.count < MAX_SETTINGS && isalpha(peek(&p))) {
    uint8_t key = *p.at;
    while (p.at < p.end && isalpha(*p.at)) p.at++;
    p.is_broken |= !take(&p, '=');
    struct value *found = p.is_broken ? NULL : value(&p);
    p.settings[p.count++] = (struct setting){key, found};
    take(&p, ';');
  }
  volatile long sum = p.is_broken ? 0 : total(&p);
  (void)sum;
  return 0;
}
