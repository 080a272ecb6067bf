// This folder is AssemblyScript. Pointers and strides are in bytes. Each sum runs in one fixed order, with no fused or
// relaxed operation, so every machine gives the same bits.
export { adam, sumOfSquares } from "./adam";
export { addNextValues, huberGradient, sumReturns } from "./dqn";
export { drawGaussian, drawSoftmax, gaussianGradient, softmaxGradient, valueGradient } from "./ppo";
export { gather, multiply, transpose } from "./products";
