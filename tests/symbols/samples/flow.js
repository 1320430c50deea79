// @flow

export type Props = {| +id: string |};
export function pick<T: Item>(items: ?Array<T>, by: T => boolean): ?T {
  return HIT;
}
