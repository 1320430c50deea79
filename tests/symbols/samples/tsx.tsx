import dep from "x";
// a NOTE
export default function Page(props: Props) {
  return <b>{HIT}</b>;
}
