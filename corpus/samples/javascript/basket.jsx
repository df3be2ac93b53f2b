import { useState } from "react";
import * as Icons from "./icons.jsx";

function Line({ item, onRemove, ...rest }) {
  return (
    <li className={item.count < 2 ? "single" : "several"} data-id={item.id} {...rest}>
      {item.count} &times; {item.name}
      <button type="button" disabled aria-label='Remove "this" line' onClick={() => onRemove(item)}>
        <Icons.Cross size={12} />
      </button>
    </li>
  );
}

export default function Basket({ initial }) {
  const [items, setItems] = useState(initial);
  const remove = (gone) => setItems(items.filter((item) => item !== gone));
  if (items.length === 0) return <p>There's nothing here // yet.</p>;
  return (
    <>
      {/* The newest comes first. */}
      <ul>{items.map((item) => <Line key={item.id} item={item} onRemove={remove} />)}</ul>
      {items.length > 9 && <free-delivery title={`${items.length} lines`} />}
      <svg /* a sprite */ width="16">
        <use xlink:href="#basket" />
      </svg>
    </>
  );
}
