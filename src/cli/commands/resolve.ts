import type { Command } from 'commander';
import { positiveNumber } from '../arguments';
import { openEngine } from '../open-engine';
import { type CommonOptions, withCommonOptions } from '../options';
import { print, printJson } from '../render/output';
import { matchLines, type TaskResult, taskLines } from '../render/resolve-text';
import { type SubjectOptions, withPackageOptions } from '../subject';
import { readTasks } from '../tasks-file';

interface ResolveOptions extends CommonOptions, SubjectOptions {
  dir: string;
  limit?: number;
  tasks?: string;
}

const USUAL_LIMIT = 5;

export function addResolve(program: Command): void {
  withPackageOptions(withCommonOptions(program.command('resolve'), ['host']))
    .description('rank the skills that fit a task, by a word match and not by a model’s choice')
    .argument('[task]', 'the task in a few words')
    .option('--tasks <file>', 'check a file with a line “a task -> the-skill” for each task, and exit 1 on a miss')
    .option('--dir <dir>', 'the workspace', '.')
    .option(
      '--limit <count>',
      `how many matches (default: ${USUAL_LIMIT}, and with --tasks only the first)`,
      positiveNumber,
    )
    .action(async (task: string | undefined, options: ResolveOptions, command: Command) => {
      if ((task === undefined) === (options.tasks === undefined)) command.error('error: give either a task or --tasks');
      const engine = await openEngine(command, options.dir, { ...options, probe: false });
      if (task !== undefined) {
        const matches = engine.resolve(task, options.limit ?? USUAL_LIMIT);
        return options.json ? printJson({ matches }) : print(matchLines(matches));
      }
      const { limit = 1 } = options;
      const wanted = readTasks(command, options.tasks!);
      const { names, byTask } = engine.resolveEach(
        wanted.map((each) => each.task),
        Math.max(limit, USUAL_LIMIT),
      );
      const tasks = wanted.map((each, index): TaskResult => {
        const matches = byTask[index]!;
        const unknown = each.expected.filter((name) => !names.includes(name));
        return {
          ...each,
          unknown,
          passed: matches.slice(0, limit).some(({ name }) => each.expected.includes(name)),
          matches,
        };
      });
      const passed = tasks.every((each) => each.passed);
      process.exitCode = passed ? 0 : 1;
      if (options.json) printJson({ passed, tasks });
      else print(taskLines(tasks, options.tasks!));
    });
}
