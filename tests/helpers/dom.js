/** Install a simulated DOM in the global scope. Import this before any module from ui/web/. */
import { after } from "node:test";
import { GlobalRegistrator } from "@happy-dom/global-registrator";

GlobalRegistrator.register({ url: "http://127.0.0.1/", width: 1280, height: 720 });
after(() => GlobalRegistrator.unregister());
