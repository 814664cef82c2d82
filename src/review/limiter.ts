export { createLimiter } from "../model/concurrency.js";
