export type Check = Diagnosis["checks"][number];
export type DoctorOutcome = [state: Check["state"], message: string, warnings?: string[]];
export interface Diagnosis {
  /** False if something that is set up is broken. What is merely absent does not count. */
  ok: boolean;
  checks: {
    name: string;
    state: "ok" | "absent" | "broken";
    message: string;
    /** What may still keep it from working. */
    warnings?: string[];
  }[];
}
