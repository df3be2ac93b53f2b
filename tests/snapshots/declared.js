var limit = 40, unused = "a long text that nothing needs";
var table = [1, 2, 3];

function scale(factor, value, offset) {
  var scaled = factor * value;
  if (scaled > limit) {
    scaled = limit;
  }
  return scaled + offset;
}

function total(count) {
  var sum = 0;
  for (var index = 0; index < count; index++) {
    sum += scale(2, table[index], 777);
  }
  return sum;
}

function halve(amount) {
  return amount / 2;
}

var result = halve(total(3)) % limit;
