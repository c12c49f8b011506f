// A form's fields as the text of one answer, and back. A class's pages use this too.

/** @param {HTMLInputElement[]} fields */
export function textOf(fields) {
    if (!("blank" in fields[0].dataset)) {
        return fields.filter((field) => field.checked || !field.closest("fieldset")).map((field) => field.value).join(", ");
    }
    // These would be taken for the end of the blank.
    const values = fields.map((field) => field.value.replace(/[;；|｜\t]/g, " ").trim());
    return values.some(Boolean) ? values.join("; ") : "";
}

/**
 * @param {HTMLInputElement[]} fields
 * @param {string} text
 */
export function showText(fields, text) {
    fields.forEach((field, index) => {
        if ("blank" in field.dataset) field.value = text.split(";")[index]?.trim() ?? "";
        else if (field.closest("fieldset")) field.checked = text.split(", ").includes(field.value);
        else field.value = text;
    });
}
