import dep from "./x.mjs";

export const total = () => HIT;
