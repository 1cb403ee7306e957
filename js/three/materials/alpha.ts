// How a surface uses alpha: the rules of the core's AlphaMode, as the settings of a Three.js material.
import type { Material } from "rigreel";
import type { AlphaKind } from "../../images/alpha.js";
import type { AlphaOption } from "../types.js";

/** Texels that are all but clear must not hide what is behind them. */
const LEAST_ALPHA = 0.03;
/** Halfway keeps a cut-out's edge where its painter put it. */
const CUT_OUT_ALPHA = 0.5;

export interface AlphaSources {
  readonly opacity: number;
  /** Whether an opacity map has holes, or the colour image does and the material names it as its opacity map. */
  readonly hasOpacityMap: boolean;
  /** Of the colour image; "opaque" without one. */
  readonly image: AlphaKind;
  readonly imageIsOpacityMap: boolean;
  /** Whether some vertex is not opaque. */
  readonly hasVertexAlpha: boolean;
}

export interface AlphaUse {
  readonly transparent: boolean;
  readonly depthWrite: boolean;
  readonly alphaTest: number;
  /** True where Three.js would multiply that alpha in, and must not. */
  readonly ignoresImageAlpha: boolean;
  readonly ignoresVertexAlpha: boolean;
}

const SOLID: AlphaUse = {
  transparent: false,
  depthWrite: true,
  alphaTest: 0,
  ignoresImageAlpha: false,
  ignoresVertexAlpha: false,
};

export function alphaUse(
  { alphaMode, alphaCutoff }: Pick<Material, "alphaMode" | "alphaCutoff">,
  { opacity, hasOpacityMap, image, imageIsOpacityMap, hasVertexAlpha }: AlphaSources,
  option: AlphaOption = "auto",
): AlphaUse {
  if (alphaMode === "opaque") return SOLID;
  if (alphaMode === "mask") return { ...SOLID, alphaTest: alphaCutoff };
  const rule = alphaMode === "auto" ? option : "blend";
  const isCutOut = rule === "auto" && image === "cut-out" && !hasOpacityMap;
  const usesImage = image !== "opaque" && (rule === "blend" || imageIsOpacityMap || isCutOut);
  const usesVertices = hasVertexAlpha && (rule === "blend" || (rule === "auto" && (opacity < 1 || hasOpacityMap)));
  const blends = opacity < 1 || usesVertices;
  if (!blends && !hasOpacityMap && !usesImage) return SOLID;
  return {
    transparent: blends || !isCutOut,
    depthWrite: !blends,
    alphaTest: blends ? 0 : isCutOut ? CUT_OUT_ALPHA : LEAST_ALPHA,
    ignoresImageAlpha: image !== "opaque" && !usesImage,
    ignoresVertexAlpha: hasVertexAlpha && !usesVertices,
  };
}
