// The upload form takes a dropped file, or packs a dropped folder as a tar archive.

const tarBlock = 512;

/** @param {string} type @param {BlobPart} data @param {number} size @returns {BlobPart[]} */
function tarRecord(type, data, size) {
  const header = new Uint8Array(tarBlock);
  const write = (/** @type {number} */ at, /** @type {string} */ text) => header.set(new TextEncoder().encode(text), at);
  write(0, "file");
  write(100, "0000644");
  write(124, size.toString(8).padStart(11, "0"));
  write(148, " ".repeat(8) + type);
  write(257, "ustar  ");
  write(148, header.reduce((sum, byte) => sum + byte).toString(8).padStart(6, "0") + "\0");
  return [header, data, new Uint8Array((tarBlock - (size % tarBlock)) % tarBlock)];
}

/** @param {FileSystemEntry} entry @returns {Promise<BlobPart[]>} */
async function tarEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    // Every name goes in a GNU long-name record, which has no limit on length.
    const name = new TextEncoder().encode(entry.fullPath.slice(1) + "\0");
    return [...tarRecord("L", name, name.length), ...tarRecord("0", file, file.size)];
  }
  const reader = entry.createReader();
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const children = [];
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) children.push(...batch);
  // A fixed order gives the same bytes for the same folder.
  children.sort((a, b) => (a.name < b.name ? -1 : 1));
  return (await Promise.all(children.filter((child) => child.name !== ".git").map(tarEntry))).flat();
}

/** @param {DataTransfer} dropped @returns {Promise<File>} */
async function archiveOf(dropped) {
  const entries = [...dropped.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (entries.length <= 1 && !entries[0]?.isDirectory) return dropped.files[0];
  const parts = (await Promise.all(entries.map(tarEntry))).flat();
  return new File([...parts, new Uint8Array(2 * tarBlock)], `${entries.length === 1 ? entries[0].name : "skill"}.tar`);
}

/** @param {HTMLFormElement} form */
function setUpUpload(form) {
  const zone = form.querySelector(".dropzone");
  const input = /** @type {HTMLInputElement} */ (form.elements.file);

  input.addEventListener("change", () => {
    const [file] = input.files;
    zone.classList.toggle("filled", Boolean(file));
    form.querySelector("[data-file-name]").textContent = file?.name ?? "No file chosen";
    form.querySelector("[role=alert]")?.remove();
    document.getElementById("check-result").replaceChildren();
  });

  form.addEventListener("reset", () => setTimeout(() => input.dispatchEvent(new Event("change"))));

  form.addEventListener("submit", (event) => {
    const [file] = input.files;
    if (file && file.size <= Number(form.dataset.maxBytes)) return;
    event.preventDefault();
    showRefusal(form, file ? "This is over the size limit. Remove dependencies, models and media." : "Choose a file first.");
  });

  // The whole page takes the drop, so that a drop beside the target does not open the file.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("dragging"));
  document.addEventListener("drop", async (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    zone.classList.remove("dragging");
    try {
      const chosen = new DataTransfer();
      chosen.items.add(await archiveOf(event.dataTransfer));
      input.files = chosen.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    } catch (error) {
      showRefusal(form, `That could not be read: ${error.message}`);
    }
  });
}

document.querySelectorAll("[data-upload]").forEach(setUpUpload);
