#!/usr/bin/env node
'use strict';

/* Counts the words of a text. */
var histogram = (function () {
  var WORD = /[a-z'/]+/gi;

  function count(text) {
    var counts = Object.create(null), match;
    while ((match = WORD.exec(text)) !== null) {
      var word = match[0].toLowerCase();
      counts[word] = word in counts ? counts[word] + 1 : 1;
    }
    return counts;
  }

  return function (text, width) {
    var counts = count(text), lines = [];
    words: for (var word in counts) {
      switch (word.length) {
        case 1:
          continue words;
        default:
          var bar = '';
          for (var i = 0; i < counts[word] * width / 10 / 2; i++) bar += '\u2588';
          lines.push(word + "\t" + bar);
      }
    }
    if (!lines.length) throw new RangeError('no words');
    else return lines.sort().join('\n');
  };
})();

console.log(histogram('to be or not to be', 0x28)); // a bar for each word
