// A typed store of documents, with paths, events and a little geometry.

export type Primitive = string | number | bigint | boolean | symbol | null | undefined;
export type Frozen<T> = T extends Primitive ? T : { readonly [K in keyof T]: Frozen<T[K]> };
type Thawed<T> = { -readonly [K in keyof T]-?: T[K] };
type Getters<T> = { [K in keyof T & string as `get${Capitalize<K>}`]: () => T[K] };
type Split<S> = S extends `${infer Head}.${infer Tail}` ? [Head, ...Split<Tail>] : [S];
type Digit<S> = S extends `${infer N extends number}` ? N : never;
type Range = readonly [from: number, to?: number, ...steps: number[]];
type Constructor<T = {}> = abstract new (...parts: any[]) => T;
type Change<T> =
  | { kind: "put"; value: T }
  | { kind: "drop", reason?: -1 | 0 };

declare const brand: unique symbol;
declare function log(message: string, ...rest: unknown[]): void;
declare global {
  interface Array<T> { last?(): T }
}

export interface Source<out T> extends Iterable<T> {
  readonly [brand]?: true
  (index: number): T;
  new <U>(seed: U): Source<U>;
  get size(): number;
  [key: `data-${string}`]: unknown;
}

export const enum Level { Quiet, Normal = 1 << 1, Loud = Normal | 1, "very loud" = 8 }

export namespace Geometry.Plane {
  export interface Point { x: number; y: number }
  export const origin = { x: 0, y: 0 } as const satisfies Point;
}
import Plane = Geometry.Plane;

function traced<This, A extends unknown[], R>(method: (this: This, ...parts: A) => R, _: DecoratorContext) {
  return function (this: This, ...parts: A): R {
    log("call", parts.length >> 1, parts.length >= 2);
    return method.apply(this, parts);
  };
}

abstract class Base<in out T> {
  protected abstract check(value: unknown): value is T;
  abstract accept: (value: T) => T;
  declare readonly tag: string;
  static #count = 0;
  static { Base.#count++; }
}

export class Store<T extends { id: number }> extends Base<T> implements Iterable<T> {
  private readonly items: Map<number, Array<Change<T>>>= new Map();
  accessor level: Level = Level.Normal;
  latest!: T;
  accept = (value: T): T => value;

  constructor(public name: string, private limit?: number) { super(); }

  protected override check(value: unknown): value is T {
    return typeof value === "object" && value !== null && "id" in value;
  }

  find(id: number): T | undefined;
  find(ids: number[]): T[];
  find(wanted: number | number[]) {
    const all = [...this];
    return Array.isArray(wanted) ? all.filter(({ id }) => wanted.includes(id)) : all.find(one => one.id === wanted);
  }

  @traced
  put(value: T): this {
    this.items.get(value.id)!.push({ kind: "put", value });
    return this;
  }

  *[Symbol.iterator](): Generator<T, void> {
    for (const changes of this.items.values())
      for (const change of changes) if (change.kind === "put") yield change.value;
  }
}

function assertPoint(value: unknown): asserts value is Plane.Point {
  if (!(<Plane.Point>value).x) throw new TypeError(`no point: ${value as string}`);
}

const first = <const T,>(items: readonly T[]): T => items[0];
const firstRange = first<Range>;

export default async function load(read: () => Promise<string>): Promise<Thawed<typeof Plane.origin> | void> {
  try {
    let point: ReturnType<<T>() => T> = JSON.parse(await read());
    assertPoint(point);
    log("range", firstRange?.([[point.x, point.y]]));
  } catch (error: unknown) {
    log(String(error));
  }
}

export type { Getters, Split as Path };
export { type Digit, type Constructor, first };
