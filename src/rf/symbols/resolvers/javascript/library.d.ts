// The library's types through which a project's own types pass. All else in the library needs no declaration.

interface Iterable<T> {
  next(): { value: T };
  toArray(): T[];
}
interface Array<T> extends Iterable<T> {
  at(): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  find(test: (item: T) => void): T;
  findLast(test: (item: T) => void): T;
  findIndex(test: (item: T) => void): number;
  some(test: (item: T) => void): boolean;
  every(test: (item: T) => void): boolean;
  forEach(visit: (item: T) => void): void;
  filter(test: (item: T) => void): T[];
  map<U>(change: (item: T) => U): U[];
  flatMap<U>(change: (item: T) => U[]): U[];
  reduce<U>(step: (sum: U, item: T) => void, first: U): U;
  sort(compare: (one: T, other: T) => void): T[];
  toSorted(compare: (one: T, other: T) => void): T[];
  concat(): T[];
  slice(): T[];
  splice(): T[];
  reverse(): T[];
  toReversed(): T[];
  join(): string;
  values(): Iterable<T>;
  entries(): Iterable<[number, T]>;
}
interface Set<T> extends Iterable<T> {
  add(item: T): this;
  forEach(visit: (item: T) => void): void;
  keys(): Iterable<T>;
  values(): Iterable<T>;
}
interface Map<K, V> extends Iterable<[K, V]> {
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K) => void): void;
  keys(): Iterable<K>;
  values(): Iterable<V>;
  entries(): Iterable<[K, V]>;
}
interface WeakRef<T> {
  deref(): T;
}
interface Promise<T> {
  then<U>(next: (value: T) => U): Promise<Awaited<U>>;
  catch(): Promise<T>;
  finally(): Promise<T>;
}
interface Record<K, V> {
  [key: string]: V;
}
type ReadonlyArray<T> = T[];
type ArrayLike<T> = T[];
type ReadonlySet<T> = Set<T>;
type WeakSet<T> = Set<T>;
type ReadonlyMap<K, V> = Map<K, V>;
type WeakMap<K, V> = Map<K, V>;
type PromiseLike<T> = Promise<T>;
type Iterator<T> = Iterable<T>;
type IterableIterator<T> = Iterable<T>;
type Generator<T> = Iterable<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterableIterator<T> = Iterable<T>;
type AsyncGenerator<T> = Iterable<T>;

// These keep the declarations of the members that they keep.
type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Exclude<T> = T;
type Extract<T> = T;
// annotations.py makes these.
type Pick = intrinsic;
type Omit = intrinsic;
// The keys are those of RETURNED, AWAITED and MADE in types.py.
type ReturnType<T> = T["()"];
type Awaited<T> = T["await ()"];
type InstanceType<T> = T["new ()"];

declare const Array: { new <T>(): T[]; from<T>(items: Iterable<T>): T[]; from(items, change): any[] };
declare const Set: { new <T>(items?: Iterable<T>): Set<T> };
declare const WeakSet: typeof Set;
declare const Map: { new <K, V>(items?: Iterable<[K, V]>): Map<K, V> };
declare const WeakMap: typeof Map;
declare const WeakRef: { new <T>(held: T): WeakRef<T> };
declare const Proxy: { new <T>(held: T, traps): T };
declare const Promise: {
  new <T>(): Promise<T>;
  resolve<T>(value: T): Promise<Awaited<T>>;
  all<T>(values: Iterable<T>): Promise<Awaited<T>[]>;
};
declare const Object: {
  freeze<T>(value: T): T;
  seal<T>(value: T): T;
  assign<T, U>(target: T, source: U): T & U;
  keys(value): string[];
  values<V>(value: Record<string, V>): V[];
  entries<V>(value: Record<string, V>): [string, V][];
};
declare function structuredClone<T>(value: T): T;

declare module "@angular/core" {
  function inject<T>(token: new () => T): T;
  function signal<T>(first: T): () => T;
  function computed<T>(make: () => T): () => T;
}

declare module "vue" {
  interface Ref<T> {
    value: T;
  }
  function ref<T>(first: T): Ref<T>;
  function shallowRef<T>(first: T): Ref<T>;
  function computed<T>(make: () => T): Ref<T>;
  function reactive<T>(value: T): T;
}

declare module "react" {
  interface RefObject<T> {
    current: T;
  }
  interface Context<T> {}
  type MutableRefObject<T> = RefObject<T>;
  type PropsWithChildren<P> = P;
  type FC<P> = (props: P) => void;
  type FunctionComponent<P> = FC<P>;
  type ComponentType<P> = FC<P>;
  class Component<P, S> {
    constructor(props: P);
    props: P;
    state: S;
  }
  class PureComponent<P, S> extends Component<P, S> {}
  function createContext<T>(first: T): Context<T>;
  function useContext<T>(context: Context<T>): T;
  function createRef<T>(): RefObject<T>;
  function useRef<T>(first: T): RefObject<T>;
  function useState<T>(first: T | (() => T)): [T, (value: T) => void];
  function useMemo<T>(make: () => T): T;
  function useCallback<T>(callback: T): T;
  function memo<T>(component: T): T;
  function forwardRef<T, P>(render: (props: P) => void): FC<P>;
}
