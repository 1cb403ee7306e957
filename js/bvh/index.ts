export { type BvhOptions, type BvhWarning, toBVH } from "./write.js";
