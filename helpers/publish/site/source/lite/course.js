// What the course adds to JupyterLite: prompt saving, and news of a corrected lesson.
const SAVE_AFTER_MS = 400;
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

while (!window.jupyterapp) await pause(100);
const app = window.jupyterapp;
const followed = new WeakSet();

// JupyterLab's autosave waits ten times as long as its last save took, which can be many seconds
// while Python loads. It also takes for saved what is typed during a save.
function saveAsTyped(context) {
  // One save at a time, or each would take the other for a change made elsewhere.
  const save = context.save.bind(context);
  let latest = Promise.resolve();
  context.save = () => (latest = latest.then(save, save));

  let isDue = false;
  context.model.contentChanged.connect(async () => {
    if (isDue) return;
    isDue = true;
    await pause(SAVE_AFTER_MS);
    await latest.catch(console.error);
    isDue = false;
    if (!context.isDisposed) await context.save();
  });
}

// The site's own notebook comes into view once the student's has another name.
async function openNewVersion(context) {
  const path = context.path;
  const now = new Date().toLocaleString("sv").replaceAll(":", "."); // 2027-01-31 09.30.00
  await context.save();
  await context.rename(path.replace(".ipynb", ` (until ${now}).ipynb`));
  await app.commands.execute("docmanager:open", { path });
}

async function offerNewVersion(context) {
  const response = await fetch(`../files/${context.path}`, { cache: "no-cache" });
  if (!response.ok) return;
  const published = (await response.json()).metadata.softmax_course.edition;
  const own = context.model.getMetadata("softmax_course")?.edition;
  if (!own || own === published) return;

  const commandId = `course:renew-${Date.now()}`;
  app.commands.addCommand(commandId, { execute: () => openNewVersion(context) });
  const lesson = parseInt(context.path);
  const message = `There is a newer version of lesson ${lesson}. Your copy still works.`;
  const actions = [{ label: "Open it, and keep mine too", commandId }];
  const options = { autoClose: false, actions };
  await app.commands.execute("apputils:notify", { message, type: "info", options });
}

async function followCurrentDocument() {
  const context = app.shell.currentWidget?.context;
  if (!context) return;
  await context.ready;
  history.replaceState(null, "", `?path=${encodeURIComponent(context.path)}`); // for a reload
  if (followed.has(context)) return;
  followed.add(context);
  saveAsTyped(context);
  if (context.path.endsWith(".ipynb")) await offerNewVersion(context);
}

app.shell.currentChanged.connect(followCurrentDocument);
followCurrentDocument();
