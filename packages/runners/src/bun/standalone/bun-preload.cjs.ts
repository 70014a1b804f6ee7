// Bun takes no notice of NODE_OPTIONS, so switched code gets its switch from here.
import { theSwitch } from "../../serving/switch.js";

theSwitch();
