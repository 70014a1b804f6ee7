export { type Experiment, type ExperimentOptions, withExperiment } from "./experiment.js";
