(ns demo.portable
  #?(:cljs (:require [goog.string :as string])))

(def limits {:low ##-Inf #?@(:clj [:high Long/MAX_VALUE] :cljs [:high 1e15])})

(defn parse [text]
  (try
    #?(:clj (Double/parseDouble text) :cljs (js/parseFloat text))
    (catch #?(:clj Exception :cljs :default) _ nil)))
