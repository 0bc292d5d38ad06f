import { DataTableBody, DataTableRow, useRecordContext, useResourceContext } from 'react-admin';
import type { DataTableBodyProps, DataTableRowProps } from 'react-admin';

/** A table's usual body and rows, declared as records. Give it to `<DataTable body>`. */
export const Records = (props: DataTableBodyProps) => (
  <DataTableBody {...props} row={Row} data-pling-records={useResourceContext()} />
);

const Row = (props: DataTableRowProps) => (
  <DataTableRow {...props} data-pling-record={useRecordContext()?.id} />
);
