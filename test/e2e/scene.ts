import { afterAll } from "@jest/globals";
import { smallReleases } from "../support/kill-run.js";
import { startStack } from "../support/service.js";

export const pin = (version: string) => ({ "requirements.txt": `demo==${version}\n` });

/** Gives a way to start stacks that serve `demo` 1.0 to 1.3, and that are closed when the test file ends. */
export function useStacks() {
  const stacks: any[] = [];
  afterAll(() => Promise.all(stacks.map((stack) => stack.close())));
  return async (options: any = {}) => {
    stacks.push(await startStack({ ...options, files: [...smallReleases("demo", 3), ...(options.files ?? [])] }));
    return stacks.at(-1);
  };
}

/** A pull request that bumps `demo` from 1.0 to 1.1, under an installation of its own. */
export function openBump({ github }: any, options: object = {}) {
  return github.createRepository(`owner${github.nextId()}/shop`, pin("1.0")).openPull(pin("1.1"), options);
}

export const bodies = (pull: any): string[] => pull.comments.map(({ body }: any) => body);

export const writesTo = ({ github }: any, pull: any) =>
  github.writes.filter(({ path }: any) => path.startsWith(`/repos/${pull.repository.fullName}/`));

export const runsOf = (service: any, pull: any) =>
  service.runs.filter(({ repository }: any) => repository === pull.repository.fullName);

/** Holds back the pull request's next request to `route`. `reached` resolves when it has come. */
export function holdBack({ github }: any, pull: any, route: string) {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const reached = new Promise<void>((resolve) => {
    github.fail({ route, installation: pull.repository.installation, run: () => (resolve(), released) });
  });
  return { reached, release };
}

export const settled = (stack: any, pull: any, result = "done") =>
  stack.server.until(() => runsOf(stack.server, pull).find((run: any) => run.result === result));
