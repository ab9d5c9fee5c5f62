/**
 * Run the board's suites in one process, so that they share one DOM and one Python backend.
 * To run one alone: node --test tests/unit/frontend/board/store.suite.js
 */
import "../../../helpers/board_driver.js";
import { readdirSync } from "node:fs";

const suites = readdirSync(import.meta.dirname).filter((name) => name.endsWith(".suite.js"));
await Promise.all(suites.map((name) => import(`./${name}`)));
