export {
  dep,
} from "x";
export type Id = string;
enum Color { Red }
interface Shape {
  area(): number;
}
// a NOTE
@Component()
export class Cart {
  private size = 0;
  @Input()
  total<T>(tax: T = {}): number {
    return HIT;
  }
}
