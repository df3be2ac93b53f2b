(ns demo.inventory
  (:require [clojure.string :as str]))

(defrecord Item [name price count])

(def ^:private stock (atom {}))

(defn parse-item
  "Reads a line such as \"bolt, 12\"."
  [^String line & {:keys [price] :or {price 1/2}}]
  (let [[name count] (str/split line #",\s*")]
    (->Item name price (Long/parseLong count))))

(defmacro with-stock [binding & body]
  `(let [items# (vals @stock)
         ~binding items#]
     ~@body))

;; Prices are exact, so the total is too.
(defn total []
  (with-stock items
    #_(println items)
    (reduce + 0N (map #(* (:price %) (:count %)) items))))

(swap! stock assoc ::bolt (parse-item "bolt, 12"))
(println (str/join \space ['total (#'total) (contains? #{1.5 -2 0xFF} nil)]))
