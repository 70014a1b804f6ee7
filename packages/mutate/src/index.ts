export { applyFault, type Fault, type FaultKind } from "./fault.js";
export { orderFaults, planFaults } from "./plan.js";
export { withTripwire } from "./tripwire.js";
