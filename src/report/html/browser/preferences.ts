import { byId } from "./dom.js";

const PREFIX = "wheelwatch.v1.";

/** Ties a drop-down to the browser's storage, which a sandboxed or local page may not have. */
export function remembered(id: string, onChange: (value: string) => void = () => {}): HTMLSelectElement {
  const control = byId(id, HTMLSelectElement);
  const stored = withStorage((storage) => storage.getItem(PREFIX + id));
  if (stored && [...control.options].some(({ value }) => value === stored)) control.value = stored;
  control.onchange = () => {
    withStorage((storage) => storage.setItem(PREFIX + id, control.value));
    onChange(control.value);
  };
  return control;
}

export function chooseNext(control: HTMLSelectElement): void {
  control.selectedIndex = (control.selectedIndex + 1) % control.length;
  control.dispatchEvent(new Event("change"));
}

function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
