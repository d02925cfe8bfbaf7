import { addCheck } from './check';
import { addSnapshot } from './snapshot';
import { addCompare } from './compare';
import { addConversations } from './conversations';
import { addCost } from './cost';
import { addCount } from './count';
import { addFix } from './fix';
import { addImportTools } from './import-tools';
import { addInspect } from './inspect';
import { addResolve } from './resolve';
import { run } from './run';
import { addScan } from './scan';
import { addServe } from './serve';
import { addTools } from './tools';
import { addUndo } from './undo';

run([addScan, addCount, addFix, addUndo, addResolve, addInspect, addConversations, addCompare, addCost, addImportTools, addCheck, addSnapshot, addServe, addTools]);
