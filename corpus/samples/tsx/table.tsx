// A sortable table, with just enough of JSX's declarations to compile alone.

declare global {
  namespace JSX {
    interface Element { readonly tag: string }
    interface ElementChildrenAttribute { children: {} }
    interface IntrinsicElements { [tag: string]: Record<string, unknown> }
  }
}

declare const React: { createElement(...parts: unknown[]): JSX.Element; Fragment: any };
declare function useState<S>(initial: S | (() => S)): [S, (next: S) => void];

enum Order { Up = "ascending", Down = "descending" }

interface Column<Row> {
  key: keyof Row & string;
  title?: string;
  render?(row: Row): JSX.Element | string;
}

type Props<Row> = {
  rows: readonly Row[];
  columns: Array<Column<Row>>;
  onPick?: (row: Row, index: number) => void;
};

const compare = <Row,>(key: keyof Row, order: Order) => (a: Row, b: Row): number =>
  (a[key] < b[key] ? -1 : a[key] > b[key] ? 1 : 0) * (order === Order.Up ? 1 : -1);

namespace Icons {
  export const Arrow = ({ order }: { order: Order }) => <i aria-sort={order}>{order === Order.Up ? "^" : "v"}</i>;
}

export function Table<Row extends { id: number }>({ rows, columns, onPick, ...rest }: Props<Row>): JSX.Element {
  const [[key, order], sortBy] = useState<[keyof Row, Order]>(["id", Order.Up]);
  return (
    <table className="sortable" {...rest}>
      <tr>
        {columns.map(column => (
          <th onClick={() => sortBy([column.key, Order.Down])}>
            {column.title ?? column.key} {column.key === key && <Icons.Arrow order={order} />}
          </th>
        ))}
      </tr>
      {/* The rows are copied, since sorting changes them. */}
      {[...rows].sort(compare<Row>(key, order)).map((row, index) => (
        <tr onClick={() => onPick?.(row, index)}>
          {columns.map(({ key, render }) => <td>{render ? render(row) : (row[key] as string)}</td>)}
        </tr>
      ))}
    </table>
  );
}

export default () => (
  <>
    <h1>Who's here &amp; why</h1>
    <Table<{ id: number; name: string }> rows={[{ id: 1, name: "Ada" }]} columns={[{ key: "name" }]} />
  </>
);
