// Written by derny. Each policy is a pure function from the state of a race or ride to its next input.
export const POLICIES_VERSION = 1;

export const POLICIES = {
  ["sprint-cma-es"]: (() => {
    const network = {"observations":["speed","wPrime","gap","distanceLeft","closingSpeed","lane","rivalLane","across","lapPlace","turn","time"],"centre":[13,0.7,0,200,0,1,1,0,0.5,0.5,20],"spread":[3,0.25,1.5,100,0.5,1.5,1.5,0.7,0.3,0.5,20],"sizes":[11,8,9],"weights":[2.4227,-0.80331,0.15284,-0.19206,0.38335,-0.1141,0.6309,-0.75817,-0.76824,-1.9943,0.34311,-0.38665,0.60279,-0.095052,1.8989,1.1827,-1.4897,0.84043,-0.4191,-1.8355,-1.4296,-0.1753,-0.080032,-0.52007,0.39815,-0.28719,2.6261,0.38405,-0.32098,0.39816,-0.71001,1.8037,-0.98582,0.76972,2.4896,-0.401,0.60031,0.86852,-0.27359,-0.16013,1.09,-0.54683,-1.8884,0.60253,0.2865,1.8107,0.78318,0.70931,1.3678,-0.29417,-0.97751,-0.18772,-0.37709,-0.18136,-0.27147,-1.1328,-0.55788,1.7022,-0.023824,0.66419,1.2573,0.027486,-0.16908,0.50142,-0.20923,-0.7773,-0.56223,-0.98795,-0.085669,0.59489,0.40895,-1.3463,-0.44023,0.92449,0.065203,0.28784,1.3015,-1.9569,1.7045,0.27914,-1.0615,1.1854,-0.99002,0.03117,1.6515,-1.6081,0.82924,-0.55252,0.46101,-2.8567,-0.76113,-1.7551,0.1286,-0.24217,-0.24942,-0.4631,1.9358,0.52032,-0.94858,-0.86304,1.4452,-1.2085,-0.042443,0.42691,-1.1545,-0.23616,0.76098,2.5039,-0.825,-0.046483,-0.90627,0.28667,0.0035017,0.09147,-0.12431,1.1759,-0.10312,0.52778,-1.7504,1.0411,-0.87519,0.23536,-1.3605,0.30044,-0.018305,1.4793,0.20551,1.0183,-0.055023,0.56686,-0.70907,0.31314,-1.1683,-0.68618,0.87943,0.056237,1.2151,-0.13482,0.16632,1.7606,0.59484,0.67063,0.71733,0.58453,0.010736,1.4067,-0.01426,-2.2354,-1.4177,0.48534,-1.0438,-0.87784,-0.94325,-0.089518,-0.94413,1.4969,-1.6588,-0.10498,-0.43653,0.84287,1.534,0.59269,-0.4156,0.31427,-0.4963,0.098029,-0.39441,1.6688,-3.4688,-0.15607,0.53708,-0.30487,1.9007,-0.83626,0.3664,-0.63303,-0.26664]};
    const weights = Float64Array.from(network.weights);
    const values = network.sizes.map((size) => new Float64Array(size));
    function outputsFor(observation) {
      for (let i = 0; i < network.observations.length; i++) {
        const scaled = (observation[network.observations[i]] - network.centre[i]) / network.spread[i];
        values[0][i] = Math.min(Math.max(scaled, -5), 5);
      }
      // Dense layers with ReLU between them. Each has a row of weights for each input, and then its biases.
      for (let layer = 1, at = 0; layer < values.length; layer++) {
        const inputs = values[layer - 1];
        const outputs = values[layer];
        const width = outputs.length;
        for (let j = 0; j < width; j++) outputs[j] = weights[at + inputs.length * width + j];
        for (let i = 0; i < inputs.length; i++, at += width) {
          const input = inputs[i];
          if (layer === 1 || input > 0) for (let j = 0; j < width; j++) outputs[j] += input * weights[at + j];
        }
        at += width;
      }
      return values[values.length - 1];
    }
    function decide(observation) {
      const outputs = outputsFor(observation);
      let best = 0;
      for (let i = 1; i < outputs.length; i++) if (outputs[i] > outputs[best]) best = i;
      return best;
    }
    const keys = [{"gas":false,"ease":false,"lane":0},{"gas":false,"ease":false,"lane":-1},{"gas":false,"ease":false,"lane":1},{"gas":true,"ease":false,"lane":0},{"gas":true,"ease":false,"lane":-1},{"gas":true,"ease":false,"lane":1},{"gas":false,"ease":true,"lane":0},{"gas":false,"ease":true,"lane":-1},{"gas":false,"ease":true,"lane":1}];
    function policy(race) {
      return race.tick % 12 === 0 ? keys[decide(race.observation)] : race.lastInput;
    }
    policy.about = {"environment":"Sprint-v1"};
    policy.parameters = { network };
    return policy;
  })(),
};
