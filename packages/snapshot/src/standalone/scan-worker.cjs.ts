import { type MessagePort, parentPort } from "node:worker_threads";
import { type ScanJob, scan } from "../scan.js";

parentPort?.on("message", ({ job, done }: { job: ScanJob; done: MessagePort }) => {
  try {
    scan(job);
  } finally {
    done.close();
  }
});
